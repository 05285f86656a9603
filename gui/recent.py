"""The data that were opened lately, remembered between runs."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

from core.project.state import Step

_MOST = 8


def recent_data() -> list[tuple[Step, Path]]:
    entries = json.loads(str(QSettings().value("recent", "[]")))
    return [(Step[step], Path(path)) for step, path in entries]


def remember(step: Step, path: Path) -> None:
    entries = list(dict.fromkeys([(step, path.resolve()), *recent_data()]))[:_MOST]
    QSettings().setValue("recent", json.dumps([(step.name, str(path)) for step, path in entries]))
