"""The first page: the two kinds of study, their examples, and what was opened lately."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QPushButton, QVBoxLayout, QWidget

from core.project.steps import Step
from gui.opening import Opener
from gui.recent import recent_files
from gui.widgets.controls import button, row
from gui.widgets.text import Text


class StartPage(QWidget):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        studies = QHBoxLayout()
        studies.setSpacing(16)
        studies.addWidget(
            self._card(
                "Wordlikeness",
                "How wordlike do listeners find these syllables, and why? Model slider, Likert "
                "or yes/no ratings by mixed-effects regression, after Do & Lai (2020).",
                {
                    "Write, score or generate stimuli": opener.write_stimuli,
                    "New study from files of ratings…": partial(
                        opener.begin, Step.RATINGS, opener.ask_for_ratings
                    ),
                    "Example: Cantonese nonwords, simulated ratings": opener.ratings_example,
                },
            )
        )
        studies.addWidget(
            self._card(
                "Contours",
                "Which targets shape this contour tone? Measure F0 rises in recordings and fit a "
                "weighted-constraint model to them, after Flemming & Cho (2017).",
                {
                    "New study from a folder of recordings…": partial(
                        opener.begin, Step.RECORDINGS, opener.ask_for_recordings
                    ),
                    "New study from a table of measurements…": partial(
                        opener.begin, Step.RECORDINGS, opener.ask_for_measurements
                    ),
                    "New study from a table of F0 by time…": partial(
                        opener.begin, Step.TONES, opener.ask_for_f0_table
                    ),
                    "Example: synthesised recordings": opener.contours_example,
                },
            )
        )
        self.recent = QListWidget()
        self.recent.setAccessibleName("Recent projects and data")
        self.recent.activated.connect(lambda index: opener.open_recent(*self._entries[index.row()]))
        self._recent_title = Text("Recent projects and data", size=1.2, bold=True)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(40, 28, 40, 28)
        layout.setSpacing(14)
        layout.addWidget(Text("Tonewright", size=2.2, bold=True))
        layout.addWidget(
            Text("Choose a study, or drop a project, files or a folder on this window.", 1.15)
        )
        layout.addLayout(studies)
        layout.addWidget(row(button("Open a project…", opener.project_files.ask_to_open), None))
        layout.addWidget(self._recent_title)
        layout.addWidget(self.recent)
        layout.addStretch()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._entries = recent_files()
        self.recent.clear()
        self.recent.addItems([f"{path.name}  —  {path.parent}" for _, path in self._entries])
        self.recent.setVisible(bool(self._entries))
        self._recent_title.setVisible(bool(self._entries))

    def _card(self, title: str, purpose: str, commands: dict[str, Callable[[], None]]) -> QFrame:
        card = QFrame()
        card.setFrameShape(QFrame.Shape.StyledPanel)
        layout = QVBoxLayout(card)
        layout.setContentsMargins(18, 16, 18, 18)
        layout.setSpacing(10)
        layout.addWidget(Text(title, size=1.5, bold=True))
        layout.addWidget(Text(purpose))
        for text, command in commands.items():
            self.buttons[text] = button(text, command)
            self.buttons[text].setMinimumHeight(34)
            layout.addWidget(self.buttons[text])
        layout.addStretch()
        return card
