"""All the tokens of a corpus as they were measured, with what there is to say of them."""

from collections import Counter
from dataclasses import dataclass, field

from core.arrays import Floats
from core.contours.corpus.corpus import Corpus
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.own_marks import Agreement
from core.contours.measurement.selection import Selection
from core.contours.measurement.tokens import Context, Token
from core.contours.measurement.voices import WIDEST_RANGE_HZ, Tracker
from core.tables.codes import Key
from core.tables.output import Cell, Sheet
from core.wording import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Measurements:
    corpus: Corpus
    selection: Selection
    """Settled, and with its direction."""
    tokens: tuple[Token, ...]
    ranges_hz: dict[str, tuple[float, float]]
    medians_hz: dict[str, float]
    tracks: dict[str, Floats]
    """(2, frames) for each recording with tones: time in s, and F0."""
    problems: tuple[str, ...]
    channels: dict[str, int] = field(default_factory=dict)
    """From 1, for each speaker whose recordings have several."""
    unfiltered: tuple[str, ...] = ()
    """The speakers who were tracked by raw autocorrelation."""

    def tracker(self, speaker: str) -> Tracker:
        range_hz = self.ranges_hz.get(speaker, WIDEST_RANGE_HZ)
        return Tracker(range_hz, self.channels.get(speaker, 1), speaker not in self.unfiltered)

    def summary(self) -> str:
        counts = Counter(token.status for token in self.tokens)
        measured = counts.pop(TokenStatus.OK, 0)
        said = (
            f"{measured:,} of {counted(len(self.tokens), 'token')} of tone "
            f"{self.selection.tones_text()} measured, as {self.selection.direction}s."
        )
        if counts:
            reasons = ", ".join(f"{status} ({count:,})" for status, count in counts.most_common())
            said += f" Left out: {reasons}."
        return said

    def agreement(self) -> str:
        return Agreement.of(self.tokens).text()

    def tiers_used(self) -> str:
        """Apart from `method`, since a tier may be named after its speaker."""
        selection = self.selection
        said = [f"Tones came from the tier {quoted(str(selection.tier))}."]
        if selection.syllable_tier:
            said.append(f"Syllables came from {quoted(selection.syllable_tier)}.")
        if selection.phone_tier and selection.phone_tier != selection.tier:
            said.append(f"Vowel onsets came from {quoted(selection.phone_tier)}.")
        if selection.point_tier:
            use = (
                "came from" if selection.uses_points else "were compared with, but not taken from,"
            )
            said.append(f"L and H {use} {quoted(selection.point_tier)}.")
        return " ".join([*said, *self.corpus.renamed_tiers(selection.tiers)])

    def tracking(self, most_speakers: int = 4) -> str:
        ranges = []
        for who, (low, high) in self.ranges_hz.items():
            whose = f" for {who}" if len(self.ranges_hz) > 1 else ""
            ranges.append(f"{low:.0f}–{high:.0f} Hz{whose}")
        corpus = self.corpus
        drawn = sum(bool(one.pitch_tier) for one in corpus.recordings if one.name in self.tracks)
        said = []
        if drawn < len(self.tracks):
            is_raw = len(self.unfiltered) == len(self.ranges_hz)
            method = "raw autocorrelation" if is_raw else "filtered autocorrelation"
            said.append(
                f"F0 was tracked by Praat's {method} method, in the range "
                f"{listed(ranges, most_speakers)}."
            )
            if self.unfiltered and not is_raw:
                whose = listed(self.unfiltered, most_speakers)
                said.append(f"It was unfiltered for {whose}, in whom the fundamental is weak.")
        if drawn:
            said.append(f"F0 came from a PitchTier in {counted(drawn, 'recording')}.")
        if self.channels:
            channels = [f"{number} for {who}" for who, number in self.channels.items()]
            if len({*self.channels.values()}) == 1:
                channels = [str(*{*self.channels.values()})]
            said.append(f"The channel was {listed(channels, most_speakers)}.")
        return " ".join(said)

    def method(self, most_speakers: int = 4) -> str:
        selection = self.selection
        said = [self.tracking(most_speakers)]
        if not selection.phone_tier:
            said.append("There is no tier of phones to give the vowel onsets.")
        if selection.anchor_to_syllable:
            said.append("Both ends are anchored to the syllable.")
        if selection.definition.low_is_minimum:
            said.append("L is the F0 minimum.")
        if selection.definition.high_is_elbow:
            said.append("H is the upper elbow.")
        if selection.is_fall:
            said.append("In a fall, L is its start and H its end.")
        return " ".join(said)

    def marks(self) -> dict[str, dict[float, str]]:
        """For each TextGrid with tokens, the label at each landmark's time."""
        grids = {recording.name: recording.textgrid for recording in self.corpus.recordings}
        marks: dict[str, dict[float, str]] = {grids[token.file]: {} for token in self.tokens}
        for token in self.tokens:
            if found := token.landmarks:
                for label, at_ms in (("L", found.L_ms), ("H", found.H_ms)):
                    own = marks[grids[token.file]]
                    at_s = round(token.start_s + at_ms / 1000, 6)
                    own[at_s] = own.get(at_s, "") + label
        return marks

    def sheet(self, file_key: Key | None = None) -> Sheet:
        header = ["file", "label", "start_s", "syllable_ms", "vowel_onset_ms", "interval_ms"]
        header += ["L_ms", "H_ms", "M_hz", "status", "speaker", *Context._fields, "review"]
        header += ["L_hz", "H_hz"]
        rows: list[list[Cell]] = [
            [
                file_key[t.file] if file_key else t.file,
                t.label,
                round(t.start_s, 4),
                *t.numbers,
                t.status,
                t.speaker,
                *t.context,
                t.review.text(),
                *t.heights_hz,
            ]
            for t in self.tokens
        ]
        return Sheet(header, rows)
