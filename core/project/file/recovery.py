"""Autosaved copies of unsaved work, and finding those that a crash has left behind."""

import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from core.errors import file_access
from core.project.file.archive import SUFFIX, save_project
from core.project.file.origin import Origin
from core.project.state import Project


def recovery_folder() -> Path:
    return user_data_path("Tonewright", appauthor=False) / "unsaved"


class Copy:
    """One window's copy. The system frees its lock if the program dies, which marks it as left."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or recovery_folder() / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = FileLock(self.path.with_suffix(".lock"), blocking=False, thread_local=False)

    @classmethod
    def left_behind(cls) -> Copy | None:
        """The latest, which is then this window's to recover or discard."""
        with suppress(OSError):
            paths = recovery_folder().glob(f"*{SUFFIX}")
            for copy in sorted(map(cls, paths), key=lambda one: one.saved_at, reverse=True):
                with suppress(Timeout):
                    copy._lock.acquire()
                    return copy
        return None

    @property
    def saved_at(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def write(self, project: Project, origin: Origin | None) -> None:
        with file_access(self.path.parent, "written"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        save_project(project, self.path, origin)

    def release(self) -> None:
        self._lock.release(force=True)

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self.release()
            Path(self._lock.lock_file).unlink(missing_ok=True)
