"""The choice of Hz or semitones for M, which holds for the whole study."""

from dataclasses import replace

from core.contours.description.rises import Rises
from core.project.state import Project
from gui.session import Session
from gui.widgets.controls import Choice


class SizeUnit(Choice[bool]):
    def __init__(self, session: Session) -> None:
        def choose(in_semitones: bool) -> None:
            settings = replace(session.project.contour_settings, in_semitones=in_semitones)
            session.edit(contour_settings=settings)

        super().__init__(choose)

    def display(self, project: Project) -> None:
        is_asked = project.contour_settings.in_semitones
        is_given = isinstance(project.rises, Rises) and project.rises.in_semitones
        self.offer({False: "Hz", True: "semitones"}, is_asked or is_given)
