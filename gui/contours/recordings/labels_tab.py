"""Say which tier holds what, and which labels to measure, over a picture of one recording."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from core.contours.corpus.corpus import Recording
from core.contours.corpus.syllables import Interval, tone_of
from core.contours.measurement.closeup import View, closeup_of
from core.contours.measurement.selection import (
    NO_TIER,
    Direction,
    Reach,
    Selection,
    proposed,
    tone_tiers,
)
from core.contours.measurement.voices import Tracker
from core.errors import InputError
from core.project.state import Project, Recordings
from gui.fonts import ipa_font
from gui.plots.excerpt import Excerpt, ExcerptPanel, TierRow
from gui.widgets.controls import Choice, button, row
from gui.widgets.tabs import Tab
from gui.widgets.text import Text

_ROLES = {
    "syllable_tier": ("Syllables on", "syllables", "the tones' own tier"),
    "phone_tier": ("Phones or vowels on", "vowel onsets", "no tier"),
    "point_tier": ("My own L and H on", "L and H", "no tier"),
}
"""Each one's question, its name in the picture, and the answer for none."""
_USES = {False: "only compare with them", True: "use them as they are"}
_DIRECTIONS = {None: "as labelled or heard", Direction.RISE: "a rise", Direction.FALL: "a fall"}
_REACHES = {Reach.NEXT_SYLLABLE: "the next syllable", Reach.NEXT_LABEL: "the next label"}
_SPAN_S = 3.0
_MOST_TIERS = 10


class LabelsTab(Tab[Project]):
    _project: Project
    _recordings: Recordings

    def __init__(self, changed: Callable[[Recordings], object]) -> None:
        super().__init__()
        self._changed = changed
        self._labels: list[str] = []
        self._place = 0
        self.tier = Choice[str](self._pick_tier)
        self.tones = QListWidget()
        self.tones.setFont(ipa_font(1.1))
        self.tones.itemChanged.connect(self._tick)
        self.roles = {role: Choice[str](partial(self._select, role)) for role in _ROLES}
        self.use = Choice[bool](partial(self._select, "uses_points"))
        self.direction = Choice[Direction | None](partial(self._select, "direction"))
        self.reach = Choice[Reach](partial(self._select, "reach"))
        self.reach.setToolTip(
            "A lexical tone peaks by the next syllable. A pitch accent can be later."
        )
        self.channel = Choice[int | None](partial(self._select, "channel"))
        self.plot = ExcerptPanel()
        self._caption = Text()

        side = QWidget()
        side.setFixedWidth(22 * self.fontMetrics().height())
        self._form = form = QFormLayout(side)
        form.setContentsMargins(0, 0, 6, 0)
        form.addRow("Tones on", self.tier)
        form.addRow("Labels to measure", self.tones)
        for role, (question, _, _) in _ROLES.items():
            form.addRow(question, self.roles[role])
        form.addRow("", self.use)
        form.addRow("Measure", self.direction)
        form.addRow("Seek H up to", self.reach)
        form.addRow("Channel", self.channel)
        right = QVBoxLayout()
        right.addWidget(
            row(self._caption, button("Another file", self._next), stretched=self._caption)
        )
        right.addWidget(self.plot, 1)
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addLayout(right, 1)

    def display(self, shown: Project) -> None:
        assert isinstance(shown.contours, Recordings)
        self._project = shown
        self._recordings = recordings = shown.contours
        corpus = recordings.corpus
        selection = self._selection()
        self.tier.offer({name: name for name in tone_tiers(corpus)}, selection.tier)
        self._list_labels(selection)
        for role, choice in self.roles.items():
            is_points = role == "point_tier"
            names = [name for name, tier in corpus.tiers.items() if tier.is_points == is_points]
            options = {NO_TIER: _ROLES[role][2]} | {name: name for name in names}
            choice.offer(options, getattr(selection, role) or NO_TIER)
        self._form.setRowVisible(self.roles["point_tier"], self.roles["point_tier"].count() > 1)
        self._form.setRowVisible(self.use, bool(selection.point_tier))
        self.use.offer(_USES, bool(selection.uses_points))
        self.direction.offer(_DIRECTIONS, selection.direction)
        self.reach.offer(_REACHES, selection.reach)
        self._draw()

    def _selection(self) -> Selection:
        settled = self._recordings.settled
        return self._recordings.selection if isinstance(settled, InputError) else settled

    def _list_labels(self, selection: Selection) -> None:
        counts = self._recordings.corpus.tiers[str(selection.tier)].labels
        self._labels = list(counts)
        texts = [f"{' '.join(label.split())} ({count:,})" for label, count in counts.items()]
        with QSignalBlocker(self.tones):
            if texts != [self.tones.item(at).text() for at in range(self.tones.count())]:
                self.tones.clear()
                self.tones.addItems(texts)
            for place, label in enumerate(self._labels):
                is_on = label in selection.tones
                state = Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked
                self.tones.item(place).setCheckState(state)

    def _draw(self) -> None:
        selection = self._selection()
        corpus = self._recordings.corpus
        count = len(corpus.recordings)
        in_turn = (corpus.recordings[(self._place + step) % count] for step in range(count))
        recording = next((one for one in in_turn if _wanted(one, selection)), corpus.recordings[0])
        self._place = corpus.recordings.index(recording)
        wanted = _wanted(recording, selection)
        start_s = max(min(wanted[0].start_s - 1 if wanted else 0, recording.end_s - _SPAN_S), 0)
        end_s = min(start_s + _SPAN_S, recording.end_s) or _SPAN_S
        roles: dict[str | None, list[str]] = {selection.tier: ["tones"]}
        for role, (_, name, _) in _ROLES.items():
            roles.setdefault(getattr(selection, role), []).append(name)
        kept = sorted(recording.tiers, key=lambda name: name not in roles)[:_MOST_TIERS]
        rows = [
            TierRow(
                f"{name} → {', '.join(roles[name])}" if name in roles else name,
                recording.between(name, start_s, end_s),
                is_used=name in roles,
                marked=[one for one in wanted if name == selection.tier and one.start_s < end_s],
            )
            for name in recording.tiers
            if name in kept
        ]
        self._caption.say(f"{recording.name}. The shaded labels will be measured.")
        self.plot.plot(Excerpt((start_s, end_s), self._view(recording, start_s, end_s), rows))

    def _view(self, recording: Recording, start_s: float, end_s: float) -> View | None:
        corpus = self._recordings.corpus
        chosen = self._recordings.selection.channel
        measured = self._project.reviewed
        heard = measured.tracker(recording.speaker).channel if measured else 1
        channels = chosen or 1
        view = None
        with suppress(InputError):
            path = corpus.folder / recording.name
            sound = closeup_of(path, recording.end_s, Tracker(channel=chosen or heard), corpus)
            channels = max(channels, sound.channels)
            view = sound.view(start_s, end_s)
        options = {number: str(number) for number in range(1, channels + 1)}
        self.channel.offer(dict([(None, "the one that fits the labels"), *options.items()]), chosen)
        has_channels = channels > 1 or bool(chosen or (measured and measured.channels))
        self._form.setRowVisible(self.channel, has_channels)
        return view

    def _next(self) -> None:
        self._place += 1
        self._draw()

    def _pick_tier(self, name: str) -> None:
        before = self._recordings.selection
        labels = self._recordings.corpus.tiers[name].labels
        tones = tuple(tone for tone in before.tones if tone in labels)
        self._edit(tier=name, tones=tones or proposed(self._recordings.corpus, name).tones)

    def _tick(self, item: QListWidgetItem) -> None:
        label = self._labels[self.tones.row(item)]
        ticked = {*self._selection().tones} ^ {label}
        self._edit(tones=tuple(one for one in self._labels if one in ticked))

    def _select(self, name: str, value: object) -> None:
        self._edit(**{name: value})

    def _edit(self, **changes: Any) -> None:
        selection = replace(self._recordings.selection, **changes)
        self._changed(replace(self._recordings, selection=selection))


def _wanted(recording: Recording, selection: Selection) -> list[Interval]:
    labels = recording.tiers.get(str(selection.tier), ())
    return [one for one in labels if selection.wants(tone_of(one.label), one.label)]
