"""Hear each piece of a recorded word list, and drag, split, join, skip or rename it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QInputDialog, QSpinBox, QVBoxLayout, QWidget

from core.contours.corpus.syllables import Interval
from core.contours.cutting.pieces import CutRecording, Piece
from core.contours.cutting.word_list import WordList
from core.contours.measurement.closeup import LONGEST_VIEW_S, Closeup, closeup_of
from core.contours.measurement.voices import Tracker
from core.errors import InputError
from core.project.state import Project
from core.project.steps import Step
from core.project.word_list_actions import open_words, with_words
from gui.fonts import ipa_font
from gui.playback import Player
from gui.plots.excerpt import Excerpt, ExcerptPanel, TierRow
from gui.session import Session
from gui.widgets.controls import Choice, button, keyed_button, row
from gui.widgets.files import choose_table
from gui.widgets.grid import Grid

_ORDERS = {True: "each word in a row", False: "the whole list again"}
_MARGIN_S = 1.2


class WordListView(QWidget):
    _list: WordList

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._player = Player()
        self._places: list[tuple[int, int]] = []
        """Each row's recording and piece."""
        self._row = 0
        self._from_stimuli = button("Names from the Stimuli page", self._take_stimuli)
        self.repetitions = QSpinBox(minimum=1, maximum=99, suffix=" ×")
        self.repetitions.setKeyboardTracking(False)
        self.repetitions.valueChanged.connect(partial(self._set, "repetitions"))
        self.order = Choice[bool](partial(self._set, "repeats_each_word"))
        self.pieces = Grid(ipa_font(1.1))
        self.pieces.setFixedWidth(21 * self.fontMetrics().height())
        self.pieces.row_reached.connect(self._reach)
        self.plot = ExcerptPanel()
        self.plot.setFocusProxy(self.pieces)
        # Queued, since the change redraws the line that is still reporting it.
        self.plot.handle_dragged.connect(self._drag, Qt.ConnectionType.QueuedConnection)
        self.plays_each = QCheckBox("Play each in turn")
        self.plays_each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        command = partial(keyed_button, self)
        commands = row(
            command("Play", "Space", self._play, "Play this piece"),
            command("Split", "S", partial(self._change, CutRecording.split), "At its quietest"),
            command("Join", "J", partial(self._change, CutRecording.joined), "With the next"),
            command("Skip", "X", self._skip, "Or take it back. Later names move up"),
            command("Rename", "N", self._rename, "Later names follow on from it"),
            self.plays_each,
            None,
        )
        right = QVBoxLayout()
        right.addWidget(self.plot, 1)
        right.addWidget(commands)
        both = QHBoxLayout()
        both.addWidget(self.pieces)
        both.addLayout(right, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        from_file = button("Names from a list…", self._open_list)
        layout.addWidget(
            row(from_file, self._from_stimuli, "Said", self.repetitions, self.order, None)
        )
        layout.addLayout(both, 1)

    def display(self, project: Project) -> None:
        assert project.word_list is not None
        self._list = word_list = project.word_list
        self._from_stimuli.setEnabled(bool(project.stimuli.rows))
        with QSignalBlocker(self.repetitions):
            self.repetitions.setValue(word_list.repetitions)
        self.order.offer(_ORDERS, word_list.repeats_each_word)
        self.order.setEnabled(word_list.repetitions > 1)
        self._places = places = [
            (file, piece)
            for file, recording in enumerate(word_list.recordings)
            for piece in range(len(recording.pieces))
        ]

        def cell(at: int, column: int) -> str:
            file, place = places[at]
            recording = word_list.recordings[file]
            piece = recording.pieces[place]
            name = _shown_name(piece, word_list.names[file][place])
            return (
                name,
                f"{piece.start_s:.2f}",
                f"{piece.end_s - piece.start_s:.2f}",
                recording.name,
            )[column]

        self._row = min(self._row, len(places) - 1)
        with QSignalBlocker(self.pieces):
            self.pieces.show_cells(["Name", "At (s)", "Length", "File"], len(places), cell)
            self.pieces.go_to_row(self._row)
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        self._player.stop()
        super().hideEvent(event)

    def _current(self) -> tuple[CutRecording, Piece]:
        file, place = self._places[self._row]
        recording = self._list.recordings[file]
        return recording, recording.pieces[place]

    def _sound(self) -> Closeup:
        recording, _ = self._current()
        path = self._list.source.folder / recording.name
        return closeup_of(path, 0, Tracker(channel=recording.channel), recording.duration_s)

    def _reach(self, at: int) -> None:
        self._row = at
        self._draw()
        if self.plays_each.isChecked():
            self._play()

    def _draw(self) -> None:
        file, place = self._places[self._row]
        recording, piece = self._current()
        start_s = max(piece.start_s - _MARGIN_S, 0)
        end_s = min(piece.end_s + _MARGIN_S, recording.duration_s, start_s + 3 * LONGEST_VIEW_S)
        view = None
        with suppress(InputError):
            view = self._sound().view(start_s, end_s)
        words = {
            at: Interval(one.start_s, one.end_s, _shown_name(one, self._list.names[file][at]))
            for at, one in enumerate(recording.pieces)
            if one.end_s > start_s and one.start_s < end_s
        }
        rows = [TierRow("word", list(words.values()), marked=[words[place]])]
        handles = ("start", piece.start_s), ("rime", piece.rime_s), ("end", piece.end_s)
        self.plot.plot(Excerpt((start_s, end_s), view, rows, handles))

    def _play(self) -> None:
        def play(project: Project) -> Project:
            _, piece = self._current()
            self._player.play(*self._sound().samples(piece.start_s, piece.end_s))
            return project

        self._session.attempt(play, Step.RECORDINGS)

    def _change(self, change: Callable[[CutRecording, int], CutRecording]) -> None:
        file, place = self._places[self._row]
        changed = change(self._list.recordings[file], place)
        self._session.edit(word_list=self._list.with_recording(file, changed))
        self.pieces.setFocus()

    def _change_piece(self, **changes: Any) -> None:
        piece = replace(self._current()[1], **changes)
        self._change(lambda recording, place: recording.with_piece(place, piece))

    def _drag(self, edge: int, at_s: float) -> None:
        self._change(lambda recording, place: recording.with_edge(place, edge, at_s))
        self._draw()  # in case nothing changed, and the line must go back

    def _skip(self) -> None:
        self._change_piece(is_skipped=not self._current()[1].is_skipped)

    def _rename(self) -> None:
        file, place = self._places[self._row]
        words = list(dict.fromkeys([self._list.names[file][place], *self._list.words]))
        prompt = "The word that is said here. Leave it empty to follow the list."
        name, agreed = QInputDialog.getItem(self, "Rename", prompt, words)
        if agreed:
            self._change_piece(name=name.strip() or None, is_skipped=False)

    def _set(self, name: str, value: Any) -> None:
        self._session.edit(word_list=replace(self._list, **{name: value}))

    def _open_list(self) -> None:
        if path := choose_table(
            self, "Open the list of words, in the order in which they were read"
        ):
            self._session.start(open_words(path))

    def _take_stimuli(self) -> None:
        project = self._session.project
        self._session.set_project(with_words(project, tuple(filter(None, project.stimuli.texts))))


def _shown_name(piece: Piece, name: str) -> str:
    return "(skipped)" if piece.is_skipped else name or "?"
