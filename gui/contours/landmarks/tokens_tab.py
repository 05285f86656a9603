"""Step through the tokens, and accept, mend or exclude each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from core.contours.corpus.corpus import Recording
from core.contours.measurement.closeup import Closeup, closeup_of, run_through
from core.contours.measurement.doubts import advice, doubts
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.review import handles_ms, with_frames, with_mark
from core.contours.measurement.tokens import Token
from core.errors import InputError
from core.project.state import Project
from core.project.steps import Step
from gui.contours.landmarks.token_filter import TokenFilter
from gui.contours.pitch_range import PitchRange
from gui.playback import Player
from gui.plots.token import Scene, TokenPanel
from gui.session import Session
from gui.widgets.controls import Choice, keyed_button, row
from gui.widgets.grid import Grid
from gui.widgets.tabs import Tab
from gui.widgets.text import Text

_ORDERS = {True: "most doubtful first", False: "in the order of the files"}
_REASONS = ("bad tracking", "creak", "disfluent", "wrong tone", "wrong boundaries", "noise")
_NUDGE_MS = 5


class TokensTab(Tab[Project]):
    _measured: Measurements
    _token: Token

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._player = Player()
        self._raw: Measurements | None = None
        self._places: list[int] = []
        self._row = 0
        self._by_doubt = True
        self.order = Choice[bool](self._reorder)
        self.filter = TokenFilter(lambda: self._reorder(self._by_doubt))
        self.tokens = Grid()
        self.why = Text()
        self.order.offer(_ORDERS, True)
        self.order.setToolTip("A token is doubtful if its L or H is unlike its speaker's others.")
        self.tokens.row_reached.connect(self._show_row)
        self.heading = Text(bold=True)
        self.plot = TokenPanel()
        self.range = PitchRange()
        self.plot.mark_dragged.connect(self._place_mark)
        self.plot.candidate_picked.connect(self._take_candidate)
        self.plot.setFocusProxy(self.tokens)
        self.reason = QComboBox(editable=True)
        self.reason.addItems(_REASONS)
        self.reason.setAccessibleName("Reason for excluding")
        self._accept = keyed_button(
            self, "Accept", "A", self.accept_token, "Mark it as checked, and step on"
        )
        self._candidates = keyed_button(
            self,
            "Candidates",
            "C",
            self._show_token,
            "Show other values of F0. Click one to take it",
        )
        self._candidates.setCheckable(True)
        self._retrack = keyed_button(
            self, "Track in this range", "T", self._track_again, "For this token alone"
        )
        commands = row(
            keyed_button(self, "Play", "Space", self._play, "Play what is in view"),
            self._accept,
            keyed_button(
                self, "Exclude", "X", self._exclude, "Leave it out for this reason, and step on"
            ),
            self.reason,
            keyed_button(
                self, "Reset", "R", self._reset, "Take back all that was done to this token"
            ),
            None,
        )
        nudges = {"Left": (1, -1), "Right": (1, 1), "Shift+Left": (0, -1), "Shift+Right": (0, 1)}
        for keys, (landmark, way) in nudges.items():
            QShortcut(
                QKeySequence(keys),
                self.tokens,
                partial(self._nudge, landmark, way),
                context=Qt.ShortcutContext.WidgetShortcut,
            )
        side = QWidget()
        side.setFixedWidth(20 * self.fontMetrics().height())
        left = QVBoxLayout(side)
        self._detail = QWidget()
        right = QVBoxLayout(self._detail)
        right.setContentsMargins(0, 0, 0, 0)
        left.setContentsMargins(0, 0, 0, 0)
        left.addWidget(self.order)
        left.addWidget(self.filter)
        left.addWidget(self.tokens, 1)
        right.addWidget(self.heading)
        right.addWidget(self.why)
        right.addWidget(self.plot, 1)
        right.addWidget(commands)
        right.addWidget(row(self._candidates, self.range, self._retrack, None))
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addWidget(self._detail, 1)

    def display(self, shown: Project) -> None:
        assert shown.measurements is not None
        assert shown.reviewed is not None
        self._measured = shown.reviewed
        self.filter.offer(shown.reviewed.tokens)
        if shown.measurements.value is not self._raw:
            self._raw = shown.measurements.value
            self._reorder(self._by_doubt)
        else:
            self._list()

    def open_token(self, place: int) -> None:
        if place not in self._places:
            self.filter.clear()
        self.tokens.go_to_row(self._places.index(place))
        self.tokens.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._player.stop()
        super().hideEvent(event)

    def _reorder(self, is_by_doubt: bool) -> None:
        """By the tokens as they were measured, so that none moves while it is being mended."""
        assert self._raw is not None
        tokens = self._raw.tokens
        before = self.plot.scene_shown
        self._by_doubt = is_by_doubt
        self._places = [
            at for at, one in enumerate(self._measured.tokens) if self.filter.admits(one)
        ]
        if is_by_doubt:
            scores = doubts(tokens)
            self._places.sort(key=lambda place: -scores[place].score)
        same = (
            at
            for at, place in enumerate(self._places)
            if before
            and tokens[place].file == before.token.file
            and abs(tokens[place].start_s - before.token.start_s) < 0.05
        )
        self._row = next(same, 0)
        self._list()
        self.tokens.setFocus()

    def _list(self) -> None:
        tokens = self._measured.tokens
        places = self._places

        def cell(at: int, column: int) -> str:
            token = tokens[places[at]]
            state = str(token.status)
            if token.landmarks:
                state = token.review.text() or self._doubt(places[at]) or state
            return (token.label, state, token.file)[column]

        with QSignalBlocker(self.tokens):
            self.tokens.show_cells(["Syllable", "Status", "File"], len(places), cell)
            self.tokens.setColumnWidth(1, 11 * self.fontMetrics().height())
            self.tokens.go_to_row(self._row)
        self._detail.setEnabled(bool(places))
        if places:
            self._show_row(self._row)
        else:
            self.heading.say("No token is of all these kinds.")
            self.why.say("")

    def _doubt(self, place: int) -> str:
        assert self._raw is not None
        return doubts(self._raw.tokens)[place].text()

    def _show_row(self, at: int) -> None:
        self._row = at
        self._token = self._measured.tokens[self._places[at]]
        self.range.show_range(self._measured.ranges_hz.get(self._token.speaker, self.range.value()))
        self._show_token()

    def _show_token(self) -> None:
        token = self._token
        measured = self._measured
        sound = self._sound()
        recording = self._recording()
        can_mend = sound is not None and handles_ms(token) is not None
        candidates = None
        if sound and can_mend and self._candidates.isChecked():
            with suppress(InputError):
                candidates = sound.candidates(self._times_s(), measured.ranges_hz[token.speaker])
        chosen = [*measured.selection.tiers, *recording.tiers]
        tiers = [name for name in dict.fromkeys(chosen) if name in recording.tiers]
        tiers = tiers[: max(3, len(measured.selection.tiers))]
        self.plot.show_scene(
            Scene(
                token,
                recording,
                tiers,
                measured.tracks.get(token.file),
                sound,
                candidates,
            )
        )
        outcome = (
            f"M = {token.landmarks.M_hz:.0f} Hz" if token.landmarks else f"left out: {token.status}"
        )
        review = f" ({token.review.text()})" if token.review else ""
        if can_mend and not token.landmarks:
            is_excluded = token.status is TokenStatus.EXCLUDED
            review += ". To use it, " + ("press Reset." if is_excluded else "drag L and H.")
        self.heading.say(
            f"{token.label} at {token.start_s:.2f} s in {token.file}: {outcome}{review}"
        )
        doubt = self._doubt(self._places[self._row]) if token.landmarks and not token.review else ""
        self.why.say(f"Doubtful: {doubt}." if doubt else advice(token.status))
        self._accept.setEnabled(token.landmarks is not None)
        for control in (self._candidates, self._retrack, self.range):
            control.setEnabled(can_mend)

    def _recording(self) -> Recording:
        return next(one for one in self._measured.corpus.recordings if one.name == self._token.file)

    def _sound(self) -> Closeup | None:
        corpus = self._measured.corpus
        recording = self._recording()
        tracker = self._measured.tracker(recording.speaker)
        with suppress(InputError):
            return closeup_of(corpus.folder / recording.name, recording.end_s, tracker, corpus)
        return None

    def _times_s(self) -> Any:
        assert self._token.contour is not None
        return self._token.start_s + self._token.contour.time_ms / 1000

    def _correct(self, change: Callable[[Any], Any]) -> None:
        def corrected(project: Project) -> Project:
            review = project.review.with_correction(
                self._token, change(project.review.of(self._token))
            )
            return replace(project, review=review)

        self._session.attempt(corrected, Step.LANDMARKS)

    def _step_on(self) -> None:
        self.tokens.go_to_row(min(self._row + 1, len(self._places) - 1))
        self.tokens.setFocus()

    def accept_token(self) -> None:
        self._correct(partial(replace, is_accepted=True))
        self._step_on()

    def _exclude(self) -> None:
        self._correct(
            partial(replace, excluded=self.reason.currentText().strip() or "no reason given")
        )
        self._step_on()

    def _reset(self) -> None:
        self._correct(lambda _: None)

    def _place_mark(self, landmark: int, at_ms: float) -> None:
        token = self._token
        marks = token.landmarks
        if marks and (at_ms <= marks.L_ms if landmark else at_ms >= marks.H_ms):
            self._show_token()  # puts the handle back
            return
        self._correct(lambda old: with_mark(old, token, landmark, at_ms))

    def _nudge(self, landmark: int, way: int) -> None:
        if self._places and (places := handles_ms(self._token)):
            self._place_mark(landmark, places[landmark] + way * _NUDGE_MS)

    def _take_candidate(self, frame: int, f0_hz: float) -> None:
        scene = self.plot.scene_shown
        if scene and scene.candidates is not None and scene.token.contour:
            run = run_through(scene.candidates, scene.token.contour.f0_hz, frame, f0_hz)
            values = np.array(list(run.values()))
            self._correct(
                lambda old: with_frames(old, self._times_s()[list(run)], values, 1 + 0 * values)
            )

    def _track_again(self) -> None:
        if sound := self._sound():
            times_s = self._times_s()
            range_hz = self.range.value()
            self._correct(lambda old: with_frames(old, times_s, *sound.tracked(times_s, range_hz)))
            self.range.show_range(range_hz)

    def _play(self) -> None:
        if sound := self._sound():
            try:
                self._player.play(*sound.samples(*self.plot.span_s()))
            except InputError as error:
                self.heading.say(str(error))
