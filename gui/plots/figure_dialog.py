"""Choosing a figure's size and colours, and then saving or copying it."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QLabel, QSpinBox, QVBoxLayout

from gui.plots.canvas import Canvas
from gui.plots.printing import ONE_COLUMN_MM, TWO_COLUMNS_MM, Sizing, printed
from gui.widgets.controls import Choice, button, row
from gui.widgets.files import save_file

_WIDTHS = {ONE_COLUMN_MM: "one column", 120: "a book's page", TWO_COLUMNS_MM: "two columns"}
_KINDS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG at 600 dpi"}
_PREVIEW_DPI = 220


def copy_figure(canvas: Canvas[Any]) -> None:
    QGuiApplication.clipboard().setImage(printed(canvas, Sizing()).image(300))


class FigureDialog(QDialog):
    def __init__(self, canvas: Canvas[Any]) -> None:
        super().__init__(canvas)
        self.setWindowTitle("Save the figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._canvas = canvas
        self.width_mm = QSpinBox(minimum=50, maximum=300, value=TWO_COLUMNS_MM, suffix=" mm")
        self.height_mm = QSpinBox(minimum=30, maximum=600, suffix=" mm")
        self.columns = Choice[int](self.width_mm.setValue)
        self.grey = QCheckBox("Greyscale")
        self._preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(720, 440)
        saving = button("Save…", self._save)
        layout = QVBoxLayout(self)
        layout.addWidget(
            row("Width", self.columns, self.width_mm, "Height", self.height_mm, self.grey, None)
        )
        layout.addWidget(self._preview)
        layout.addWidget(row(None, button("Copy", self._copy), saving, button("Close", self.close)))
        saving.setDefault(True)
        for box in (self.width_mm, self.height_mm):
            box.setKeyboardTracking(False)
        self.width_mm.valueChanged.connect(lambda: self._draw(None))
        for signal in (self.height_mm.valueChanged, self.grey.toggled):
            signal.connect(lambda: self._draw(self.height_mm.value()))
        self._draw(None)

    def _draw(self, height_mm: int | None) -> None:
        width_mm = self.width_mm.value()
        self._drawing = printed(self._canvas, Sizing(width_mm, height_mm, self.grey.isChecked()))
        self.columns.offer(_WIDTHS, width_mm)
        self.height_mm.blockSignals(True)
        self.height_mm.setValue(round(self._drawing.size_mm.height()))
        self.height_mm.blockSignals(False)
        picture = QPixmap.fromImage(self._drawing.image(_PREVIEW_DPI)).scaled(
            self._preview.size() * self.devicePixelRatioF(),
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self._preview.setPixmap(picture)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self._drawing.image(300))
        self.accept()

    def _save(self) -> None:
        if save_file(self, "figure", "figure", _KINDS, self._drawing.save):
            self.accept()
