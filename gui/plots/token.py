"""One token in its recording: waveform, spectrogram, F0 with L and H to drag, and the tiers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer, Signal

from core.arrays import Floats
from core.contours.corpus.corpus import Recording
from core.contours.corpus.syllables import is_pause
from core.contours.measurement.closeup import LONGEST_VIEW_S, Closeup
from core.contours.measurement.landmarks import frames_between
from core.contours.measurement.review import handles_ms
from core.contours.measurement.tokens import Token
from core.errors import InputError
from gui.fonts import ipa_font
from gui.plots.canvas import shortened
from gui.plots.colours import BLUE, GREEN, GREY, ORANGE, VERMILION, faded
from gui.plots.panel import Panel

_MOST_LABELS = 60
_MARGIN_MS = 130


@dataclass(frozen=True, eq=False)
class Scene:
    token: Token
    recording: Recording
    tiers: list[str]
    track: Floats | None
    sound: Closeup | None
    candidates: Floats | None


class TokenPanel(Panel[bool]):
    """Its axes are made once for each theme and then refilled, so that stepping on is quick."""

    row_mm = 26
    mark_dragged = Signal(int, float)
    """L is 0 and H is 1."""
    candidate_picked = Signal(int, float)

    def __init__(self) -> None:
        self.scene_shown: Scene | None = None
        super().__init__()
        self._reloading = QTimer(self, singleShot=True, interval=25)
        self._reloading.timeout.connect(self._load_view)
        self.plot(True)

    def draw(self, shown: bool) -> None:
        self.ci.setSpacing(0)
        stack: list[Any] = []
        for label, share in (("", 2), ("kHz", 5), ("F0 (Hz)", 8), ("", 3)):
            axes = self.add_axes("", "", label)
            axes.setTitle(None)
            axes.hideButtons()
            axes.setMouseEnabled(y=False)
            axes.getAxis("left").setWidth(4 * self.fontMetrics().height())
            self.ci.layout.setRowStretchFactor(len(stack), share)
            self.ci.nextRow()
            stack.append(axes)
        waves, spectra, self.f0_axes, self._tier_axes = stack
        for axes in stack[:3]:
            axes.hideAxis("bottom")
            axes.setXLink(self._tier_axes)
        self._stack = stack
        waves.getAxis("left").setTicks([[]])
        spectra.getAxis("left").setTicks([[(khz, str(khz)) for khz in range(1, 5)]])
        self._tier_axes.setLabel("bottom", "Time from the start of the syllable (ms)")
        self._wave = waves.plot(pen=self.ink, antialias=False)
        self._spectrogram = pg.ImageItem(levels=(0, 1))
        self._spectrogram.setColorMap(pg.ColorMap(None, ["white", "black"]))  # as in Praat
        spectra.addItem(self._spectrogram)
        self._syllable = pg.LinearRegionItem(
            brush=faded(GREY, 0.15), pen=pg.mkPen(None), movable=False
        )
        dashes = pg.mkPen(GREY, style=Qt.PenStyle.DashLine)
        options = {"position": 0.04, "color": GREY, "anchors": [(1, 0.5)] * 2}
        self._guides = [
            pg.InfiniteLine(pen=dashes, label=text, labelOpts=options)
            for text in ("vowel onset", "window ends")
        ]
        self._around = pg.ScatterPlotItem(size=4, pen=None, brush=faded(GREY, 0.6))
        self._f0 = pg.ScatterPlotItem(size=5, pen=None, brush=self.ink)
        self.candidates = pg.ScatterPlotItem(size=7, pen=VERMILION, brush=faded(VERMILION, 0.15))
        self.candidates.sigClicked.connect(self._pick)
        self._line = pg.PlotCurveItem(pen=pg.mkPen(GREEN, width=2))
        self.handles = [self._handle(*style) for style in (("L", BLUE), ("H", ORANGE))]
        for item in (
            self._syllable,
            *self._guides,
            self._around,
            self._f0,
            self.candidates,
            self._line,
            *self.handles,
        ):
            self.f0_axes.addItem(item, ignoreBounds=True)
        self._edges = self._tier_axes.plot(pen=GREY, connect="pairs")
        self._labels: list[Any] = []
        self._sound_shown: object = None
        self._tier_axes.sigXRangeChanged.connect(self._on_scroll)
        if scene := self.scene_shown:
            self.scene_shown = None
            self.show_scene(scene)

    def follow(self, other: Panel[bool]) -> None:
        assert isinstance(other, TokenPanel)
        self.scene_shown = other.scene_shown
        super().follow(other)
        for guide in self._guides:
            guide.label.hide()
        self._guides[1].hide()
        self._load_view()

    def show_scene(self, scene: Scene) -> None:
        before = self.scene_shown
        self.scene_shown = scene
        token = scene.token
        window = token.window
        marks = token.landmarks
        contour = token.contour
        self._syllable.setRegion((0, window.syllable_ms))
        for guide, at_ms in zip(self._guides, (window.vowel_onset_ms, window.end_ms), strict=True):
            guide.setValue(at_ms)
            guide.setVisible(at_ms > 0)
        time_ms, f0_hz = (contour.time_ms, contour.f0_hz) if contour else np.empty((2, 0))
        self._f0.setData(time_ms[f0_hz > 0], f0_hz[f0_hz > 0])
        others = scene.candidates if scene.candidates is not None else np.empty((0, len(time_ms)))
        choice, frame = np.nonzero((others > 0) & ~(np.abs(others / f0_hz - 1) < 0.1))
        self.candidates.setData(time_ms[frame], others[choice, frame], data=frame)
        knots = ([marks.first_ms, marks.L_ms, marks.H_ms], marks.line_hz) if marks else ([], [])
        self._line.setData(*map(np.array, knots))
        places = handles_ms(token)
        for handle, at_ms in zip(self.handles, places or (0, 0), strict=True):
            handle.setVisible(places is not None)
            handle.setValue(at_ms)
            handle.setOpacity(1 if marks else 0.7)
        heights = np.r_[f0_hz[f0_hz > 0], others[choice, frame]]
        low, high = (heights.min(), heights.max()) if len(heights) else (75, 400)
        self.f0_axes.setYRange(low - 5, high + 5, padding=0.1)
        if before is None or (before.token.file, before.token.start_s) != (
            token.file,
            token.start_s,
        ):
            names = [(-at - 0.5, shortened(name, 8)) for at, name in enumerate(scene.tiers)]
            self._tier_axes.getAxis("left").setTicks([names])
            self._tier_axes.setYRange(-len(names), 0, padding=0)
            for axes in self._stack:
                ends_ms = 1000 * (np.array([0, scene.recording.end_s]) - token.start_s) + [
                    -300,
                    300,
                ]
                axes.setLimits(
                    xMin=ends_ms[0], xMax=ends_ms[1], minXRange=100, maxXRange=1000 * LONGEST_VIEW_S
                )
            self._tier_axes.setXRange(-_MARGIN_MS, window.end_ms + _MARGIN_MS, padding=0)
        self._load_view()

    def span_s(self) -> tuple[float, float]:
        """What is in view, in the recording's time."""
        assert self.scene_shown is not None
        start_ms, end_ms = self._tier_axes.viewRange()[0]
        return (
            self.scene_shown.token.start_s + start_ms / 1000,
            self.scene_shown.token.start_s + end_ms / 1000,
        )

    def _handle(self, name: str, colour: str) -> Any:
        handle = pg.InfiniteLine(
            pen=pg.mkPen(colour, width=3),
            hoverPen=pg.mkPen(colour, width=5),
            movable=True,
            label=name + " {value:.0f} ms",
            labelOpts={"position": 0.95, "color": colour, "anchors": [(int(name == "L"), 0.5)] * 2},
        )
        handle.setCursor(Qt.CursorShape.SizeHorCursor)
        handle.sigPositionChangeFinished.connect(
            lambda: self.mark_dragged.emit(self.handles.index(handle), handle.value())
        )
        return handle

    def _pick(self, _item: Any, points: Any, _event: Any) -> None:
        self.candidate_picked.emit(int(points[0].data()), points[0].pos().y())

    def _on_scroll(self) -> None:
        if not self._reloading.isActive():
            self._reloading.start()

    def _load_view(self) -> None:
        self._reloading.stop()
        if (scene := self.scene_shown) is None:
            return
        start_s, end_s = self.span_s()
        zero_s = scene.token.start_s
        self._show_tiers(scene, start_s, end_s)
        self._show_sound(scene, start_s, end_s)
        track = scene.track if scene.track is not None else np.empty((2, 0))
        time_s, f0_hz = frames_between(track, start_s, end_s)
        time_ms = 1000 * (time_s - zero_s)
        own = scene.token.contour
        is_shown = f0_hz > 0
        if own is not None and len(own.time_ms):
            is_shown &= (time_ms < own.time_ms[0] - 1) | (time_ms > own.time_ms[-1] + 1)
        self._around.setData(time_ms[is_shown], f0_hz[is_shown])

    def _show_sound(self, scene: Scene, start_s: float, end_s: float) -> None:
        if (asked := (scene.sound, scene.token.start_s, start_s, end_s)) == self._sound_shown:
            return
        self._sound_shown = asked
        margin_s = 0.1 * (end_s - start_s)
        zero_s = scene.token.start_s
        try:
            view = scene.sound.view(start_s - margin_s, end_s + margin_s) if scene.sound else None
        except InputError:  # scrolled past the sound's end
            view = None
        for item in (self._wave, self._spectrogram):
            item.setVisible(view is not None)
        if view is not None:
            self._wave.setData(1000 * (view.wave[0] - zero_s), view.wave[1])
            left_s, _, width_s, height_hz = view.box
            self._spectrogram.setImage(view.darkness, autoLevels=False)
            self._spectrogram.setRect(
                QRectF(1000 * (left_s - zero_s), 0, 1000 * width_s, height_hz / 1000)
            )
            self._stack[1].setYRange(0, height_hz / 1000, padding=0)

    def _show_tiers(self, scene: Scene, start_s: float, end_s: float) -> None:
        edges: list[tuple[float, float]] = []
        labels = []
        zero_s = scene.token.start_s
        for at, tier in enumerate(scene.tiers):
            edges += [(start_s - 9, -at), (end_s + 9, -at)]
            intervals = scene.recording.between(tier, start_s, end_s)
            for one in intervals:
                depth = 0.25 if one.start_s == one.end_s else 1
                edges += [(one.start_s, -at), (one.start_s, -at - depth)]
                if len(intervals) <= _MOST_LABELS and not is_pause(one.label):
                    labels.append(
                        (
                            one.label,
                            (max(one.start_s, start_s) + min(one.end_s, end_s)) / 2,
                            -at - 0.5,
                        )
                    )
        times_s, heights = np.reshape(edges, (-1, 2)).T
        self._edges.setData(1000 * (times_s - zero_s), heights)
        while len(self._labels) < len(labels):
            self._labels.append(pg.TextItem(color=self.ink, anchor=(0.5, 0.5)))
            self._labels[-1].setFont(ipa_font(1.15))
            self._tier_axes.addItem(self._labels[-1], ignoreBounds=True)
        for place, item in enumerate(self._labels):
            item.setVisible(place < len(labels))
            if place < len(labels):
                text, at_s, height = labels[place]
                item.setPlainText(shortened(" ".join(text.split()), 20))
                item.setPos(1000 * (at_s - zero_s), height)
