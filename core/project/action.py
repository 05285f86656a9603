"""A long thing that a user can do to a project."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.pool import Job, Pool
from core.progress import Progress
from core.project.state import Project
from core.project.steps import Step


@dataclass(frozen=True, eq=False)
class Action:
    step: Step
    title: str
    job: Job[Any]
    apply: Callable[[Project, Any], Project]
    """The project, with the job's answer in it."""
    revision: str = ""
    path: Path | None = None
    """The file or folder that it opens."""
    destination: Callable[[Any], Step] | None = None
    """The step that the answer belongs to, where only the answer can tell."""
    comes_in_parts: bool = False
    """Whether an update's detail is the answer so far, to be kept even if the job is cancelled."""
    is_quiet: bool = False
    """Whether the window stays on the page that it shows."""

    is_rehearsed: bool = False
    """Whether the worker applies the answer first, to work out what the window will then need."""

    def run(self, project: Project, pool: Pool, progress: Progress) -> Any:
        answer = self.job(pool, progress)
        if self.is_rehearsed:
            rehearsed = self.apply(project, answer)
            for step in Step:
                rehearsed.revision(step)
        return answer

    def is_wanted(self, project: Project) -> bool:
        """False once the inputs have changed: the answer would be to an old question."""
        return project.revision(self.step) == self.revision
