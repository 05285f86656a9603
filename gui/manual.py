"""The manual in `docs/`, in a window of its own."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QComboBox, QTextBrowser, QVBoxLayout, QWidget

import resources
from gui.desktop import open_outside
from gui.widgets.controls import button, row

FOLDER = resources.DOCS


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Tonewright's manual")
        self.resize(860, 660)
        self._visited: list[str] = []
        self.text = QTextBrowser(openLinks=False)
        self.pages = QComboBox()
        self.text.document().setDocumentMargin(18)
        self.text.anchorClicked.connect(self._follow)
        for path in sorted(FOLDER.glob("*.md"), key=_title):
            self.pages.addItem(_title(path), path.name)
        self.pages.activated.connect(lambda: self.open(self.pages.currentData()))
        self._back = button("Back", self._go_back)
        layout = QVBoxLayout(self)
        layout.addWidget(row(self._back, "Page", self.pages, None))
        layout.addWidget(self.text)
        for keys in (QKeySequence.StandardKey.Cancel, QKeySequence.StandardKey.Close):
            QShortcut(keys, self, self.close)

    def open(self, link: str) -> None:
        name, _, anchor = link.partition("#")
        self._visited.append(link)
        self._back.setEnabled(len(self._visited) > 1)
        self.pages.setCurrentIndex(self.pages.findData(name))
        self.text.setSearchPaths([str(FOLDER)])
        self.text.setMarkdown((FOLDER / name).read_text("utf-8"))
        self.show()
        self.raise_()
        document = self.text.document()
        top = 0.0
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if block.blockFormat().headingLevel():
                (spacing := QTextBlockFormat()).setTopMargin(18)
                QTextCursor(block).mergeBlockFormat(spacing)
                if anchor_of(block.text()) == anchor:
                    top = document.documentLayout().blockBoundingRect(block).top()
        self.text.verticalScrollBar().setValue(round(top))

    def _follow(self, url: QUrl) -> None:
        if url.scheme():
            open_outside(url)
        else:
            self.open(f"{url.path() or self._visited[-1].partition('#')[0]}#{url.fragment()}")

    def _go_back(self) -> None:
        self._visited.pop()
        self.open(self._visited.pop())


def _title(path: Path) -> str:
    return path.read_text("utf-8").partition("\n")[0].lstrip("# ")
