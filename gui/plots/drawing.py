"""A scene as plain shapes on a page, and those shapes as PDF, SVG or PNG.

Qt cannot be left to paint a plot straight into a file. Its pens stay one pixel wide at any
resolution, and its SVG names fonts that the reader may lack. So the scene is recorded as SVG,
and read back as outlines with widths of their own.
"""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QImage,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
    QPolygonF,
    QTransform,
    qGray,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem

from core.saving import replacing
from gui.plots.colours import GREYS

MM_PER_INCH = 25.4
_THINNING = 0.7
"""Lines that suit a screen are heavy in print."""
_MAGNIFIED = 10
_UNSEEN_TAGS = ("title", "desc", "defs", "clipPath")
"""These draw nothing. Clips are taken from the scene instead."""


@dataclass(frozen=True)
class _Shape:
    outline: QPainterPath
    pen: QPen
    brush: QBrush
    clip: QRectF


@dataclass(frozen=True)
class _Picture:
    image: QImage
    box: QRectF
    transform: QTransform
    clip: QRectF


class Drawing:
    def __init__(self, scene: QGraphicsScene, page: QRectF, dpi: int, is_grey: bool) -> None:
        self._page = page
        self._dpi = dpi
        self._is_grey = is_grey
        items = scene.items(Qt.SortOrder.AscendingOrder)
        self._marks = [mark for item in items if item.isVisible() for mark in self._record(item)]

    @property
    def size_mm(self) -> QSizeF:
        return self._page.size() * (MM_PER_INCH / self._dpi)

    def svg(self) -> bytes:
        self._paint(self._svg_device(buffer := _buffer()), 1)
        return _contents(buffer)

    def pdf(self) -> bytes:
        writer = QPdfWriter(buffer := _buffer())
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(self.size_mm, QPageSize.Unit.Millimeter, "", exactly))
        writer.setPageMargins(QMarginsF())
        writer.setCreator("Tonewright")
        self._paint(writer, writer.resolution() / self._dpi)
        return _contents(buffer)

    def image(self, dpi: int) -> QImage:
        image = QImage((self._page.size() * (dpi / self._dpi)).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        self._paint(image, dpi / self._dpi)
        image.setDotsPerMeterX(round(1000 * dpi / MM_PER_INCH))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        return image

    def png(self, dpi: int = 600) -> bytes:
        self.image(dpi).save(buffer := _buffer(), "PNG")  # type: ignore[call-overload]
        return _contents(buffer)

    def save(self, path: Path) -> None:
        data = {".svg": self.svg, ".pdf": self.pdf, ".png": self.png}[path.suffix.lower()]()
        with replacing(path) as file:
            file.write(data)

    def _svg_device(self, buffer: QBuffer) -> QSvgGenerator:
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the first that can clip
        device.setOutputDevice(buffer)
        device.setResolution(self._dpi)
        device.setSize(self._page.size().toSize())
        device.setViewBox(self._page)
        device.setTitle("Figure")
        device.setDescription("Drawn by Tonewright")
        return device

    def _paint(self, device: QImage | QPdfWriter | QSvgGenerator, scale: float) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            clip = None
            for mark in self._marks:
                if mark.clip != clip:
                    painter.setClipRect(clip := mark.clip)
                if isinstance(mark, _Shape):
                    painter.setPen(mark.pen)
                    painter.setBrush(mark.brush)
                    painter.drawPath(mark.outline)
                else:
                    painter.save()
                    painter.setTransform(mark.transform, combine=True)
                    painter.drawImage(mark.box, mark.image)
                    painter.restore()

    def _record(self, item: QGraphicsItem) -> Iterator[_Shape | _Picture]:
        """One item at a time, since Qt's SVG loses track of which clip is in force."""
        option = QStyleOptionGraphicsItem()
        device = self._svg_device(buffer := _buffer())
        option.exposedRect = item.boundingRect()
        with QPainter(device) as painter:
            painter.setTransform(item.sceneTransform())
            painter.setOpacity(item.effectiveOpacity())
            item.paint(painter, option, None)
        clip = self._page
        parent = item.parentItem()
        while parent is not None:
            if parent.flags() & QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape:
                clip = clip.intersected(parent.sceneBoundingRect())
            parent = parent.parentItem()
        yield from self._read(ElementTree.fromstring(_contents(buffer)), {}, clip)

    def _read(
        self, element: ElementTree.Element, inherited: Mapping[str, str], clip: QRectF
    ) -> Iterator[_Shape | _Picture]:
        """Qt gives each group its whole transform, so the innermost is the one that counts."""
        tag = element.tag.partition("}")[2]
        style = {**inherited, **element.attrib}
        if tag in _UNSEEN_TAGS:
            return
        if tag in ("svg", "g"):
            for child in element:
                yield from self._read(child, style, clip)
            return
        transform = QTransform(*_numbers(style.get("transform", "1 0 0 1 0 0")))
        if tag == "image":
            data = next(value for name, value in style.items() if name.endswith("href"))
            image = QImage.fromData(base64.b64decode(data.partition(",")[2]))
            yield _Picture(_greyed(image) if self._is_grey else image, _box(style), transform, clip)
            return
        pen = QPen(Qt.PenStyle.NoPen)
        brush = QBrush()
        if fill := self._colour(style, "fill"):
            brush = QBrush(fill)
        if stroke := self._colour(style, "stroke"):
            width = float(style["stroke-width"])
            pen = QPen(stroke, _THINNING * width, c=Qt.PenCapStyle.FlatCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            if dashes := _numbers(style.get("stroke-dasharray", "")):
                pen.setDashPattern([length / width for length in dashes])
        outline = transform.map(_outline(tag, style, element.text or ""))
        if (fill or stroke) and clip.intersects(outline.boundingRect().adjusted(-9, -9, 9, 9)):
            yield _Shape(outline, pen, brush, clip)

    def _colour(self, style: Mapping[str, str], role: str) -> QColor | None:
        if style[role] == "none":
            return None
        colour = QColor(style[role])
        if self._is_grey:
            colour = QColor(*[GREYS.get(colour.name().upper(), qGray(colour.rgb()))] * 3)
        colour.setAlphaF(float(style.get(f"{role}-opacity", 1)) * float(style.get("opacity", 1)))
        return colour


def _outline(tag: str, style: Mapping[str, str], text: str) -> QPainterPath:
    outline = QPainterPath()
    match tag:
        case "path":
            outline = _path(style["d"])
        case "polyline":
            outline.addPolygon(QPolygonF(_points(style["points"])))
        case "rect":
            outline.addRect(_box(style))
        case "circle" | "ellipse":
            radii = (float(style.get("r") or style[name]) for name in ("rx", "ry"))
            outline.addEllipse(QPointF(float(style["cx"]), float(style["cy"])), *radii)
        case "text":
            # At its own size a font is rounded to whole pixels.
            font = QFont(style["font-family"])
            font.setPixelSize(round(float(style["font-size"])) * _MAGNIFIED)
            outline.addText(0, 0, font, text)
            place = float(style["x"]), float(style["y"])
            outline = QTransform(1 / _MAGNIFIED, 0, 0, 1 / _MAGNIFIED, *place).map(outline)
        case _:
            raise ValueError(f"the figure holds an SVG <{tag}>, which cannot be drawn")
    return outline


def _path(commands: str) -> QPainterPath:
    path = QPainterPath()
    steps = {"M": path.moveTo, "L": path.lineTo, "C": path.cubicTo, "Z": path.closeSubpath}
    for letter, points in re.findall(r"([MLCZ])([^MLCZ]*)", commands):
        steps[letter](*_points(points))  # type: ignore[operator]
    return path


def _greyed(image: QImage) -> QImage:
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.frombuffer(image.bits(), np.uint8).reshape(-1, 4)
    pixels[:, :3] = pixels[:, :3].min(axis=1, keepdims=True)
    return image


def _box(style: Mapping[str, str]) -> QRectF:
    return QRectF(*(float(style[name]) for name in ("x", "y", "width", "height")))


def _points(text: str) -> list[QPointF]:
    numbers = _numbers(text)
    return list(map(QPointF, numbers[::2], numbers[1::2], strict=True))


def _numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text)]


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _contents(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
