"""The menu bar."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from core.errors import InputError
from core.project.anonymity import keys
from core.tables.codes import key_sheet
from gui.about import About
from gui.desktop import IS_LINUX_BUNDLE, register
from gui.manual import Manual
from gui.opening import Opener
from gui.page_list import PAGES, START_HELP
from gui.project_files import ProjectFiles
from gui.recent import recent_files
from gui.session import Session
from gui.side_bar import SideBar
from gui.widgets.files import save_sheet, warn

_Key = QKeySequence.StandardKey


def add_menus(
    window: QMainWindow,
    session: Session,
    project_files: ProjectFiles,
    opener: Opener,
    side_bar: SideBar,
) -> None:
    bar = window.menuBar()
    file = bar.addMenu("&File")
    file.addAction("&New project", _Key.New, project_files.new)
    file.addAction("&Open project…", _Key.Open, project_files.ask_to_open)
    recent = file.addMenu("Open recen&t")
    recent.aboutToShow.connect(partial(_list_recent, recent, opener))
    file.addAction("&Save project", _Key.Save, project_files.save)
    file.addAction("Save project &as…", "Ctrl+Shift+S", project_files.save_as)
    file.addAction("Save the &key to the codes…", partial(_save_key, window, session))
    file.addSeparator()
    file.addAction("&Import stimuli…", opener.ask_for_stimuli)
    file.addAction("Open &lexicon…", opener.ask_for_lexicon)
    file.addAction("Open &ratings…", "Ctrl+R", opener.ask_for_ratings)
    file.addAction("Open a &folder of ratings…", opener.ask_for_ratings_folder)
    file.addAction("Open re&cordings…", "Ctrl+Shift+O", opener.ask_for_recordings)
    file.addAction("Open &measurements…", opener.ask_for_measurements)
    file.addSeparator()
    file.addAction("&Quit", "Ctrl+Q", window.close)

    edit = bar.addMenu("&Edit")
    undo = edit.addAction("&Undo", _Key.Undo, session.undo)
    redo = edit.addAction("&Redo", session.redo)
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])

    def enable() -> None:
        undo.setEnabled(session.history.can_undo)
        redo.setEnabled(session.history.can_redo)

    session.changed.connect(enable)
    enable()

    go = bar.addMenu("&Go")
    go.addAction("Start", "Ctrl+0", partial(side_bar.go_to, None))
    for number, page in enumerate(PAGES.values(), start=1):
        action = go.addAction(f"{page.study}: {page.name}", partial(side_bar.go_to, page.step))
        if number <= 9:
            action.setShortcut(f"Ctrl+{number}")
    _add_help(window, side_bar)


def _save_key(window: QMainWindow, session: Session) -> None:
    sheet = key_sheet(keys(session.project))
    if sheet.rows:
        save_sheet(window, sheet, "key to the codes (confidential).csv")
    else:
        warn(
            window,
            "No code here stands for a name. A saved project keeps no names: for its key, open "
            "its files of ratings or its table of measurements again.",
        )


def _list_recent(menu: QMenu, opener: Opener) -> None:
    menu.clear()
    for step, path in recent_files():
        menu.addAction(path.name.replace("&", "&&"), partial(opener.open_recent, step, path))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def _add_help(window: QMainWindow, side_bar: SideBar) -> None:
    def open_manual(link: str) -> None:
        (window.findChild(Manual) or Manual(window)).open(link)

    def help_with_step() -> None:
        step = side_bar.current_step()
        open_manual(PAGES[step].help if step else START_HELP)

    def add_to_menu() -> None:
        try:
            register(Path(sys.executable))
        except InputError as error:
            warn(window, str(error))
        else:
            said = "Tonewright is in the applications menu. Do this again if you move its folder."
            QMessageBox.information(window, "Tonewright", said)

    menu = window.menuBar().addMenu("&Help")
    menu.addAction("&Help with this step", "F1", help_with_step)
    menu.addAction("What the &numbers mean", partial(open_manual, "glossary.md"))
    if IS_LINUX_BUNDLE:
        menu.addAction("Add to the applications &menu", add_to_menu)
    menu.addAction("&About Tonewright", lambda: About(window).open())
