"""Each recording's speaker and condition, and each speaker's pitch range."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QVBoxLayout

from core.contours.corpus.corpus import Corpus
from core.contours.corpus.naming import PathField
from core.contours.measurement.selection import Selection
from core.project.state import Project, Recordings
from core.tables.codes import plain_codes
from core.tables.table import natural_order
from core.wording import listed
from gui.contours.pitch_range import PitchRange
from gui.widgets.controls import Choice, button, row
from gui.widgets.files import warn
from gui.widgets.grid import Grid
from gui.widgets.tabs import Tab

_NONE = {"speaker": "one speaker", "condition": "no conditions"}
_PROMPTS = {
    "speaker": "A code such as S3 (empty for the automatic one)",
    "condition": "Name (empty for the automatic one)",
}


class FilesTab(Tab[Project]):
    _recordings: Recordings

    def __init__(self, changed: Callable[[Recordings], object]) -> None:
        super().__init__()
        self._changed = changed
        self._ranges: dict[str, tuple[float, float]] = {}
        self._speakers: list[str] = []
        self.fields = {
            role: Choice[PathField | None](partial(self._rename, role)) for role in _NONE
        }
        self.files = Grid()
        self.speakers = Grid()
        self.range = PitchRange()
        self.speakers.row_reached.connect(self._show_range)
        by_hand = [button(f"Set the {role}…", partial(self._name_selected, role)) for role in _NONE]
        left = QVBoxLayout()
        right = QVBoxLayout()
        left.addWidget(
            row("Speakers", self.fields["speaker"], "Conditions", self.fields["condition"], None)
        )
        left.addWidget(self.files, 1)
        left.addWidget(row("For the selected files", *by_hand, None))
        right.addWidget(self.speakers, 1)
        setting = button("Set", lambda: self._set_range(self.range.value()))
        right.addWidget(
            row(self.range, setting, button("Automatic", partial(self._set_range, None)))
        )
        layout = QHBoxLayout(self)
        layout.addLayout(left, 1)
        layout.addLayout(right)

    def display(self, shown: Project) -> None:
        assert isinstance(shown.contours, Recordings)
        self._recordings = shown.contours
        corpus = shown.contours.corpus
        selection = shown.contours.selection
        offered = {
            field: f"{field.text()}: {listed(list(dict.fromkeys(values)), most=2)}"
            for field, values in corpus.fields.items()
        }
        for role, choice in self.fields.items():
            choice.setMaximumWidth(14 * self.fontMetrics().height())
            choice.offer(
                dict([(None, _NONE[role]), *offered.items()]), getattr(corpus.naming, role)
            )
        header = ["Recording", "Speaker", "Condition", "F0", "First labels on the tier"]
        self.files.show_cells(header, len(corpus.recordings), partial(_cell, corpus, selection))
        own = dict(selection.ranges_hz)
        self._ranges = (shown.reviewed.ranges_hz if shown.reviewed else {}) | own
        self._speakers = sorted({one.speaker for one in corpus.recordings}, key=natural_order)
        rows = [
            [
                who,
                "{:.0f}–{:.0f} Hz".format(*self._ranges[who]) if who in self._ranges else "",
                "yours" if who in own else "automatic",
            ]
            for who in self._speakers
        ]
        self.speakers.show_rows(["Speaker", "Pitch range", "Set"], rows)

    def _show_range(self, place: int) -> None:
        if known := self._ranges.get(self._speakers[place]):
            self.range.show_range(known)

    def _set_range(self, range_hz: tuple[float, float] | None) -> None:
        """For the selected speakers, or for the only one."""
        places = [0] if len(self._speakers) == 1 else self.speakers.selected_rows()
        selection = self._recordings.selection
        ranges = dict(selection.ranges_hz) | {self._speakers[place]: range_hz for place in places}
        kept = frozenset((who, own) for who, own in ranges.items() if own)
        self._changed(replace(self._recordings, selection=replace(selection, ranges_hz=kept)))

    def _rename(self, name: str, value: object) -> None:
        corpus = self._recordings.corpus
        naming = replace(corpus.naming, **{name: value})  # type: ignore[arg-type]
        coded = corpus.coded(naming, corpus)
        self._changed(self._recordings.with_corpus(coded, self._recordings.selection))

    def _name_selected(self, role: str) -> None:
        corpus = self._recordings.corpus
        places = self.files.selected_rows()
        if not places:
            return
        text, agreed = QInputDialog.getText(self, f"Set the {role}", _PROMPTS[role])
        label = text.strip()
        if not agreed:
            return
        if role == "speaker" and label not in plain_codes({label, *self._speakers}):
            warn(self, "Give the speaker a code, such as S3 or F01. Projects keep no names.")
            return
        names = dict(getattr(corpus.naming, f"{role}s"))
        names |= {corpus.recordings[place].name: label for place in places}
        self._rename(f"{role}s", frozenset(names.items()))


def _cell(corpus: Corpus, selection: Selection, place: int, column: int) -> str:
    one = corpus.recordings[place]
    labels = " ".join(interval.label for interval in one.tiers.get(str(selection.tier), ())[:20])
    return (
        one.name,
        one.speaker,
        one.condition,
        "PitchTier" if one.pitch_tier else "tracked",
        labels,
    )[column]
