import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QApplication

from core.project.file.archive import save_project
from core.project.steps import Step
from gui import desktop, glossary, manual
from gui.about import About
from gui.page_list import PAGES, START_HELP
from gui.widgets.grid import Grid
from tests import tasks
from tests.gui.test_worker import start

NOT_STATISTICS = {
    "",
    "Meaning",
    "Term",
    "Unit",
    "Model",
    "Model 1",
    "Verdict",
    "Measure",
    "Speaker",
    "Speakers",
    "Tokens",
    "Density",
    "none",
    "T",
    "T|O",
}


def test_every_link_in_the_manual_leads_somewhere():
    root = manual.FOLDER.parent
    links = [
        (manual.FOLDER / "window.md", link)
        for link in (START_HELP, *(page.help for page in PAGES.values()))
    ]
    for page in [*manual.FOLDER.glob("*.md"), root / "README.md"]:
        links += [
            (page, link) for link in re.findall(r"]\((?!http)(.*?)\)", page.read_text("utf-8"))
        ]
    assert set(PAGES) == set(Step)
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), (page, link)
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in map(manual.anchor_of, headings), (page, link)


def test_f1_opens_the_manual_at_the_present_step(person, window):
    person.go_to(Step.LANDMARKS)
    person.press(Qt.Key.Key_F1, widget=window)
    shown = window.findChild(manual.Manual)
    assert shown.pages.currentText() == "A contour study, step by step"
    assert shown.text.verticalScrollBar().value() > 100
    shown.text.anchorClicked.emit(QUrl("inputs.md#recordings"))
    assert shown.text.toPlainText().startswith("Input files")
    person.click("Back")
    assert shown.text.toPlainText().startswith("A contour study")
    shown.activateWindow()
    person.qtbot.waitUntil(lambda: QApplication.activeWindow() is shown)
    person.press(Qt.Key.Key_Escape, widget=shown)
    assert not shown.isVisible()


@pytest.mark.parametrize(
    "step", [Step.RATINGS_MODEL, Step.MULTIVERSE, Step.ALIGNMENT, Step.CONTOUR_MODEL]
)
def test_every_statistic_in_a_result_is_explained(person, window, whole, tmp_path, step):
    save_project(whole, tmp_path / "a.tonewright")
    person.drop(tmp_path / "a.tonewright")
    person.go_to(step)
    for place in range(window.page.tabs.count()):
        window.page.tabs.setCurrentIndex(place)
    headings = [
        [
            grid.model().headerData(at, Qt.Orientation.Horizontal, role)
            for role in (0, Qt.ItemDataRole.ToolTipRole)
        ]
        for grid in window.page.findChildren(Grid)
        for at in range(grid.model().columnCount())
    ]
    assert len(headings) > 8
    assert {text for text, tip in headings if not tip} <= NOT_STATISTICS
    assert glossary.explanation("participant") is None  # though it starts with `p`


def test_an_unforeseen_failure_offers_its_details(person, window):
    start(window, tasks.divide_by_zero)
    person.wait()
    person.click("Copy the details")
    assert "in divide_by_zero" in QApplication.clipboard().text()
    assert "tonewright 0." in QApplication.clipboard().text()


def test_about_has_the_citations_and_licences(window):
    tabs = About(window).tabs
    text = " ".join(tabs.widget(place).toPlainText() for place in range(tabs.count()))
    for fact in ("Flemming, E.", "Charis SIL", "praat-parselmouth", "LGPL", "GNU GENERAL PUBLIC"):
        assert fact in text


def test_the_menu_entry_quotes_the_programs_path(tmp_path):
    desktop.register(tmp_path / '100% "my" $apps/Tonewright', tmp_path)
    entry = (tmp_path / "applications/tonewright.desktop").read_text()
    assert rf'Exec="{tmp_path}/100%% \\"my\\" \\$apps/Tonewright" %f' in entry
    assert "*.tonewright" in (tmp_path / "mime/packages/tonewright.xml").read_text()
