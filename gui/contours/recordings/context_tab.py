"""Which tokens to keep, by their neighbours, their onset and the source of their tone."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem

from core.contours.measurement.tokens import PAUSE, TONELESS, UNLABELLED, Onset, ToneSource
from core.project.state import Project, Recordings
from gui.fonts import ipa_font
from gui.session import Session
from gui.widgets.controls import Choice, row
from gui.widgets.tabs import Tab
from gui.widgets.text import Text

_SIDES = {"not_after": "After", "not_before": "Before"}
_ONSETS = {onset: onset or "any" for onset in (None, *Onset)}
_SANDHI = {
    (False, None): "only as labelled",
    (True, None): "and a third tone before another (sandhi)",
    (True, ToneSource.SANDHI): "only a third tone before another (sandhi)",
}


class ContextTab(Tab[Project]):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tones: list[str] = []
        self.onset = Choice[Onset | None](partial(self._set, "onset"))
        self.sandhi = Choice[tuple[bool, ToneSource | None]](self._set_sandhi)
        self.lists = {side: QListWidget() for side in _SIDES}
        layout = QGridLayout(self)
        layout.addWidget(row("Onsets", self.onset, "The tone", self.sandhi, None), 0, 0, 1, 2)
        for place, (side, tones) in enumerate(self.lists.items()):
            tones.setFont(ipa_font(1.15))
            tones.setAccessibleName(f"Keep tokens {_SIDES[side].lower()}")
            tones.itemChanged.connect(lambda _item, side=side: self._report(side))
            layout.addWidget(Text(tones.accessibleName(), bold=True), 1, place)
            layout.addWidget(tones, 2, place)
        layout.addWidget(
            Text("Tokens that are not kept stay in the list, with that as their reason."),
            3,
            0,
            1,
            2,
        )

    def display(self, shown: Project) -> None:
        assert isinstance(shown.contours, Recordings)
        corpus = shown.contours.corpus
        selection = shown.contours.selection
        review = shown.review
        self.onset.offer(_ONSETS, review.onset)
        self.sandhi.offer(_SANDHI, (selection.with_sandhi, review.source))
        tones = [*corpus.tiers[str(selection.tier)].labels, TONELESS, UNLABELLED, PAUSE]
        names = {
            TONELESS: "a syllable with no tone",
            UNLABELLED: "speech with no label",
            PAUSE: "a pause",
        }
        for side, choices in self.lists.items():
            with QSignalBlocker(choices):
                if tones != self._tones:
                    choices.clear()
                    for tone in tones:
                        QListWidgetItem(names.get(tone, f"tone {tone}"), choices)
                for place, tone in enumerate(tones):
                    is_out = tone in getattr(review, side)
                    choices.item(place).setCheckState(
                        Qt.CheckState.Unchecked if is_out else Qt.CheckState.Checked
                    )
        self._tones = tones

    def _report(self, side: str) -> None:
        states = (self.lists[side].item(place).checkState() for place in range(len(self._tones)))
        self._set(
            side,
            frozenset(
                t for t, s in zip(self._tones, states, strict=True) if s != Qt.CheckState.Checked
            ),
        )

    def _set(self, name: str, value: Any) -> None:
        self._session.edit(review=replace(self._session.project.review, **{name: value}))

    def _set_sandhi(self, choice: tuple[bool, ToneSource | None]) -> None:
        project = self._session.project
        assert isinstance(project.contours, Recordings)
        selection = replace(project.contours.selection, with_sandhi=choice[0])
        self._session.edit(
            contours=replace(project.contours, selection=selection),
            review=replace(project.review, source=choice[1]),
        )
