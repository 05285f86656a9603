"""Uses the window as a person does: by what it says, with the mouse and the keyboard."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QTabBar

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
PATIENCE_MS = 180_000


class Person:
    def __init__(self, window, qtbot):
        self.window = window
        self.qtbot = qtbot

    def button(self, text):
        buttons = self.window.findChildren(QAbstractButton)
        (found,) = [b for b in buttons if b.isVisible() and b.text().startswith(text)]
        return found

    def click(self, text):
        assert self.button(text).isEnabled()
        self.qtbot.mouseClick(
            self.button(text), LEFT, pos=QPoint(8, self.button(text).height() // 2)
        )

    def answer_with(self, path):
        """Fill in the next file dialog."""

        def answer():
            dialog = QApplication.activeModalWidget()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
            if dialog.isVisible():
                dialog.reject()
                raise AssertionError(f"the dialog would not take {path}")

        QTimer.singleShot(0, answer)

    def choose_file(self, button, path):
        self.answer_with(path)
        self.click(button)
        self.qtbot.wait(1)
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()  # there is no window manager to do it
        self.wait()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(400, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
            QApplication.sendEvent(self.window, event)
        self.wait()

    def pick(self, choice, text):
        index = choice.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0
        if choice.currentIndex() < 0:
            self.press(text[0], widget=choice)
        # A list that gives a command goes blank again.
        while (before := choice.currentIndex()) not in (index, -1):
            self.press(Qt.Key.Key_Down if before < index else Qt.Key.Key_Up, widget=choice)
            assert choice.currentIndex() != before, "the choice did not take"

    def type(self, field, text):
        field.selectAll()
        self.qtbot.keyClicks(field, text)

    def press(self, key, modifier=PLAIN, widget=None):
        self.qtbot.keyClick(widget or QApplication.focusWidget(), key, modifier)

    def write(self, text):
        """Wherever the focus is."""
        for key in text:
            self.press(Qt.Key.Key_Return if key == "\n" else key)
            QApplication.processEvents()

    def tick(self, tree, item):
        box = tree.visualItemRect(item)
        self.qtbot.mouseClick(tree.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
        QApplication.processEvents()

    def select(self, grid, row):
        box = grid.visualRect(grid.model().index(row, 0))
        self.qtbot.mouseClick(grid.viewport(), LEFT, pos=box.center())

    def drag(self, panel, axes, start, end):
        """Between two points of a plot, in its own units."""
        start, end = (on_screen(panel, axes, *point) for point in (start, end))
        for move in (start + QPoint(0, 1), start):
            self.qtbot.mouseMove(panel.viewport(), move)
            self.qtbot.wait(30)
        self.qtbot.mousePress(panel.viewport(), LEFT, pos=start)
        for move in ((start + end) / 2, end):
            self.qtbot.wait(30)
            self.qtbot.mouseMove(panel.viewport(), move)
        self.qtbot.mouseRelease(panel.viewport(), LEFT, pos=end)
        QApplication.processEvents()

    def open_tab(self, title):
        bars = [bar for bar in self.window.findChildren(QTabBar) if bar.isVisible()]
        ((bar, at),) = [(b, at) for b in bars for at in range(b.count()) if b.tabText(at) == title]
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(at).center())
        QApplication.processEvents()

    def go_to(self, step):
        bar = self.window.side_bar
        self.qtbot.mouseClick(
            bar.viewport(), LEFT, pos=bar.visualItemRect(bar.entries[step]).center()
        )

    def wait(self):
        self.qtbot.waitUntil(self.window.job_bar.isHidden, timeout=PATIENCE_MS)

    def wait_to_read(self, text):
        self.qtbot.waitUntil(lambda: text in self.reads(), timeout=PATIENCE_MS)

    def reads(self):
        return "\n".join(one.text() for one in self.window.findChildren(QLabel) if one.isVisible())

    def state(self, step):
        return self.window.side_bar.entries[step].text().splitlines()[1]


def on_screen(panel, axes, x, y):
    QApplication.processEvents()
    return panel.mapFromScene(axes.vb.mapViewToScene(QPointF(x, y)))


def column(grid, index):
    model = grid.model()
    return [model.data(model.index(row, index)) for row in range(model.rowCount())]


def titles(panel):
    return [axes.titleLabel.text for axes in panel.ci.items if hasattr(axes, "titleLabel")]
