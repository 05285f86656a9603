import pytest
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGraphicsScene

from gui.plots import drawing


@pytest.fixture
def scene(qapp):
    made = QGraphicsScene()
    made.addRect(10, 10, 30, 30)
    return made


def drawn(scene):
    return drawing.Drawing(scene, QRectF(0, 0, 50, 50), 96, is_grey=False)


def test_a_shape_is_drawn(scene):
    assert drawn(scene).svg().count(b"<path") > drawn(QGraphicsScene()).svg().count(b"<path")


def test_a_tag_that_a_later_qt_might_write_is_an_error_and_no_gap(scene, monkeypatch):
    as_qt_writes = drawing._contents
    monkeypatch.setattr(
        drawing, "_contents", lambda buffer: as_qt_writes(buffer).replace(b"<rect", b"<polygon")
    )
    with pytest.raises(ValueError, match="<polygon>"):
        drawn(scene)
