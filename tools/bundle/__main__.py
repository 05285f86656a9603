"""`python -m tools.bundle`: the application's folder, and then one file to hand out, in `dist/`."""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import resources

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DIST = ROOT / "dist"
WORK = ROOT / "build"
NAME = f"Tonewright-{version('tonewright')}-{platform.system()}-{platform.machine()}"


def main() -> None:
    _draw_icon(WORK / "icon.png")
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={WORK}"]
    PyInstaller.__main__.run([str(HERE / "tonewright.spec"), *options])
    made = {"win32": _installer, "darwin": _disk_image}.get(sys.platform, _archive)()
    print(f"{made}: {made.stat().st_size / 1e6:.0f} MB")


def _draw_icon(path: Path) -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(resources.ICON)).render(painter)
    path.parent.mkdir(exist_ok=True)
    image.save(str(path))


def _archive() -> Path:
    for path in (resources.FOLDER / "desktop/tonewright.desktop", ROOT / "LICENSE"):
        shutil.copy(path, DIST / "Tonewright")
    (DIST / "Tonewright/tonewright.desktop").chmod(0o755)  # or a file manager will not launch it
    subprocess.run(["tar", "czf", f"{NAME}.tar.gz", "Tonewright"], cwd=DIST, check=True)
    return DIST / f"{NAME}.tar.gz"


def _installer() -> Path:
    values = [f"/DVersion={version('tonewright')}", f"/DRoot={ROOT}", f"/O{DIST}", f"/F{NAME}"]
    subprocess.run(["iscc", "/Q", *values, HERE / "installer.iss"], check=True)
    return DIST / f"{NAME}.exe"


def _disk_image() -> Path:
    shutil.rmtree(stage := WORK / "image", ignore_errors=True)
    subprocess.run(["ditto", DIST / "Tonewright.app", stage / "Tonewright.app"], check=True)
    (stage / "Applications").symlink_to("/Applications")
    options = ["-volname", "Tonewright", "-srcfolder", stage, "-format", "UDZO", "-ov"]
    subprocess.run(["hdiutil", "create", *options, DIST / f"{NAME}.dmg"], check=True)
    return DIST / f"{NAME}.dmg"


if __name__ == "__main__":
    main()
