"""Files that ship with the program."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONT = FOLDER / "fonts" / "CharisSIL-Regular.ttf"
ICON = FOLDER / "icon.svg"
DOCS = FOLDER.parent / "docs"
