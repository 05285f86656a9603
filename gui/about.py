"""The About box: the version, what to cite, and the licences."""

import re
from importlib.metadata import distribution, requires, version

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QLabel, QTabWidget, QTextBrowser, QVBoxLayout, QWidget

import resources
from core.report.references import cited_in
from gui.widgets.controls import button, row
from gui.widgets.text import Text


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Tonewright")
        self.resize(720, 500)
        icon = QLabel(pixmap=QIcon(str(resources.ICON)).pixmap(48, 48))
        self.tabs = QTabWidget()
        data = (resources.FOLDER / "README.md").read_text("utf-8")
        pages = {
            "Citing": "\n\n".join(
                [
                    f"Cite the program as Tonewright {version('tonewright')}.",
                    "The report lists the works that your own results rest on. The two models are "
                    "after these papers, whose authors have no part in this program:",
                    *cited_in("Do & Lai 2020, Flemming & Cho 2017"),
                ]
            ),
            "Data and font": "\n".join(line for line in data.splitlines() if line.startswith("|")),
            "Libraries": _libraries(),
            "Licence": f"```\n{distribution('tonewright').read_text('licenses/LICENSE')}\n```",
        }
        for title, text in pages.items():
            page = QTextBrowser(openLinks=False)
            page.setMarkdown(text)
            self.tabs.addTab(page, title)
        name = Text(f"Tonewright {version('tonewright')}", size=1.6, bold=True)
        layout = QVBoxLayout(self)
        layout.addWidget(row(icon, name, stretched=name))
        layout.addWidget(Text("Free software under the GNU GPL, version 3 or later. No warranty."))
        layout.addWidget(self.tabs)
        layout.addWidget(row(None, button("Close", self.accept)))


def _libraries() -> str:
    lines = ["| Library | Version | Licence |", "|---|---|---|"]
    for requirement in requires("tonewright") or ():
        about = distribution(re.split(r"[^\w.-]", requirement)[0]).metadata
        classes = [c for c in about.get_all("Classifier", []) if c.startswith("License ::")]
        licence = about.get("License-Expression") or (classes or [about.get("License", "")])[0]
        lines.append(f"| {about['Name']} | {about['Version']} | {licence.split(' :: ')[-1][:70]} |")
    end = "Each one's full licence is in its `.dist-info` folder, among the program's files."
    return "\n".join([*lines, "", end])
