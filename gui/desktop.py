"""What the program asks of the desktop around it."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

import resources
from core.errors import file_access

IS_LINUX_BUNDLE = sys.platform == "linux" and hasattr(sys, "frozen")
"""Elsewhere an installer, or the system itself, registers the program and its files."""


def open_outside(url: QUrl) -> None:
    with _own_libraries_hidden():
        QDesktopServices.openUrl(url)


def register(program: Path, share: Path | None = None) -> None:
    """Puts it in the user's applications menu, and has `.tonewright` files open with it."""
    share = share or user_data_path()
    source = resources.FOLDER / "desktop"
    # The entry's own escapes come on top of those within its quotes.
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("\\", "\\\\").replace("%", "%%")
    entry = (source / "tonewright.desktop").read_text("utf-8")
    files = {
        "applications/tonewright.desktop": re.sub(
            "Exec=.*", lambda _: f'Exec="{quoted}" %f', entry
        ),
        "mime/packages/tonewright.xml": (source / "tonewright.xml").read_text("utf-8"),
        "icons/hicolor/scalable/apps/tonewright.svg": resources.ICON.read_text("utf-8"),
    }
    with file_access(share, "written"), _own_libraries_hidden():
        for name, text in files.items():
            (share / name).parent.mkdir(parents=True, exist_ok=True)
            (share / name).write_text(text, "utf-8")
        for tool, folder in (("mime", "mime"), ("desktop", "applications")):
            if update := shutil.which(f"update-{tool}-database"):
                subprocess.run([update, share / folder], capture_output=True, check=False)


@contextmanager
def _own_libraries_hidden() -> Iterator[None]:
    """A browser that was handed the bundle's libraries might not start."""
    ours = os.environ.get("LD_LIBRARY_PATH", "")
    if IS_LINUX_BUNDLE:
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    try:
        yield
    finally:
        if IS_LINUX_BUNDLE:
            os.environ["LD_LIBRARY_PATH"] = ours
