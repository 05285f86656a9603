"""The projects and data that were opened lately, remembered between runs."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

from core.project.steps import Step

_MOST = 10


def recent_files() -> list[tuple[Step | None, Path]]:
    """Each with the step that opened it. A project has none."""
    entries = json.loads(str(QSettings().value("recent", "[]")))
    return [(Step[step] if step else None, Path(path)) for step, path in entries]


def remember(step: Step | None, path: Path) -> None:
    entries = list(dict.fromkeys([(step, path.resolve()), *recent_files()]))[:_MOST]
    names = [(step and step.name, str(path)) for step, path in entries]
    QSettings().setValue("recent", json.dumps(names))
