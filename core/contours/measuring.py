"""The job of measuring every token of one tone in a corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats
from core.contours.corpus import Corpus, Recording
from core.contours.landmarks import Contour, Landmarks, Status, Window, find_landmarks
from core.contours.syllables import Syllable, find_syllables, tone_of
from core.errors import InputError
from core.pool import ChildModule, Pool
from core.progress import Progress, Update, within
from core.tables.output import Cell, Sheet
from core.wording import counted, listed, quoted

if TYPE_CHECKING:
    from core.contours import pitch
else:
    pitch = ChildModule("core.contours.pitch")

STEP_S = 0.005
_FIRST_PASS_HZ, _FIRST_PASS_STEP_S = (60.0, 700.0), 0.03
_LONGEST_SYLLABLE_MS = 3000
_PAST_PAUSE_MS = 50
"""A label often ends a little before the voice does."""
_CONTEXT_MS = 100


class Direction(StrEnum):
    RISE = "rise"
    FALL = "fall"


@dataclass(frozen=True)
class Selection:
    tone: str
    tier: str | None = None
    direction: Direction | None = None
    """None leaves it to the contours."""
    anchor_to_syllable: bool = False


@dataclass(frozen=True, eq=False)
class Token:
    file: str
    speaker: str
    label: str
    start_s: float
    vowel_onset_ms: float
    interval_ms: float
    window: Window
    status: Status
    contour: Contour | None = None
    landmarks: Landmarks | None = None

    def movement(self) -> Floats:
        """(2, frames): time and F0 from the window's start to H."""
        assert self.contour is not None
        assert self.landmarks is not None
        time_ms = self.contour.time_ms
        frames = (time_ms >= self.landmarks.first_ms) & (time_ms <= self.landmarks.H_ms)
        return np.array([time_ms[frames], self.contour.f0_hz[frames]])


@dataclass(frozen=True, eq=False)
class Measurements:
    source: str
    selection: Selection
    """With the tier, the direction and the anchoring as they were settled."""
    tokens: tuple[Token, ...]
    ranges_hz: dict[str, tuple[float, float]]
    problems: tuple[str, ...]

    def summary(self) -> str:
        counts = Counter(token.status for token in self.tokens)
        measured = counts.pop(Status.OK, 0)
        reasons = ", ".join(f"{status} ({count})" for status, count in counts.most_common())
        return (
            f"{measured} of {counted(len(self.tokens), 'token')} of tone {self.selection.tone} "
            f"measured, as {self.selection.direction}s." + (reasons and f" Left out: {reasons}.")
        )

    def method(self) -> str:
        ranges = [
            f"{low:.0f}–{high:.0f} Hz for {who}" for who, (low, high) in self.ranges_hz.items()
        ]
        anchors = " Both ends are anchored to the syllable." * self.selection.anchor_to_syllable
        return (
            f"Tones from the tier {quoted(str(self.selection.tier))}. F0 by Praat's "
            f"autocorrelation method, in the range {listed(ranges, most=4)}.{anchors}"
        )

    def sheet(self) -> Sheet:
        header = ["file", "label", "start_s", "syllable_ms", "vowel_onset_ms", "interval_ms"]
        header += ["L_ms", "H_ms", "M_hz", "status", "speaker"]
        rows: list[list[Cell]] = []
        for token in self.tokens:
            found = token.landmarks
            numbers = [token.window.syllable_ms, token.vowel_onset_ms, token.interval_ms]
            numbers += [found.L_ms, found.H_ms, found.M_hz] if found else [math.nan] * 3
            place: list[Cell] = [token.file, token.label, round(token.start_s, 4)]
            rows.append([*place, *(round(n, 2) for n in numbers), token.status, token.speaker])
        return Sheet(header, rows)


def measure(corpus: Corpus, selection: Selection, pool: Pool, progress: Progress) -> Measurements:
    name = corpus.tier(selection.tier)
    tier, tone = corpus.tone_tiers[name], tone_of(selection.tone.strip()) or selection.tone
    if tone not in tier.tones:
        raise InputError(
            f"The tier {quoted(name)} in {corpus.folder} has no tone {quoted(selection.tone)}. "
            f"Its tones are {listed(list(tier.tones))}."
        )
    to_syllable = selection.anchor_to_syllable or not tier.holds_phones
    selection = Selection(tone, name, selection.direction, to_syllable)
    problems = [
        f"{r.name} has no tier {quoted(name)}." for r in corpus.recordings if name not in r.tiers
    ]
    wanted = {r.name: list(_tokens(r, selection, tier.holds_phones)) for r in corpus.recordings}

    speakers = {r.speaker for r in corpus.recordings if wanted[r.name]}
    heard = [r for r in corpus.recordings if r.speaker in speakers]
    first_pass = [partial(_voiced_f0, corpus.folder, r.name) for r in heard]
    voiced: dict[str, list[Floats]] = defaultdict(list)
    tokens: list[Token] = []
    readable = []
    answers = _in_batches(first_pass, pool, within(progress, 0, 0.25, "Finding each voice's range"))
    for recording, answer in zip(heard, answers, strict=True):
        if isinstance(answer, str):
            problems.append(answer)
            tokens += [replace(token, status=Status.UNREADABLE) for token in wanted[recording.name]]
        else:
            voiced[recording.speaker].append(answer)
            readable += [recording] * bool(wanted[recording.name])
    if not readable:
        raise InputError(" ".join(problems[-3:]))
    ranges = {speaker: _speaker_range(np.concatenate(f0)) for speaker, f0 in voiced.items()}

    second_pass = [
        partial(_with_contours, corpus.folder, wanted[r.name], ranges[r.speaker]) for r in readable
    ]
    for tracked in _in_batches(second_pass, pool, within(progress, 0.25, 0.95, "Tracking F0")):
        tokens += tracked
    direction = selection.direction or _usual_direction(tokens)
    marking = [partial(_with_landmarks, token, direction) for token in tokens]
    tokens = _in_batches(marking, pool, within(progress, 0.95, 1, "Finding L and H"))
    return Measurements(
        corpus.folder.resolve().name,
        replace(selection, direction=direction),
        tuple(sorted(tokens, key=lambda token: (token.file, token.start_s))),
        ranges,
        (*corpus.problems, *problems),
    )


def _tokens(recording: Recording, selection: Selection, phones: bool) -> Iterator[Token]:
    for stretch in find_syllables(recording.tiers.get(str(selection.tier), ()), phones):
        for syllable, following in zip(stretch, [*stretch[1:], None], strict=True):
            if syllable.tone == selection.tone:
                yield _token(recording, syllable, following, selection.anchor_to_syllable)


def _token(
    recording: Recording, own: Syllable, following: Syllable | None, to_syllable: bool
) -> Token:
    def ms(time_s: float) -> float:
        return 1000 * (time_s - own.start_s)

    syllable_ms, onset_ms = ms(own.end_s), ms(own.vowel_onset_s)
    if following:
        end_ms = ms((following.start_s + following.end_s) / 2)
        interval_ms = ms(following.vowel_onset_s) - onset_ms
    else:
        end_ms, interval_ms = syllable_ms + _PAST_PAUSE_MS, math.nan
    status = Status.OK
    if own.overlaps or (following and following.overlaps):
        status = Status.OVERLAP
    elif syllable_ms > _LONGEST_SYLLABLE_MS:
        status = Status.TOO_LONG
    elif not following and not to_syllable:
        status = Status.BEFORE_PAUSE
    window = Window(
        onset_ms,
        syllable_ms,
        min(end_ms, 2 * _LONGEST_SYLLABLE_MS),
        own.has_obstruent,
        not following,
    )
    anchors = (0.0, syllable_ms) if to_syllable else (onset_ms, interval_ms)
    return Token(
        recording.name, recording.speaker, own.label, own.start_s, *anchors, window, status
    )


def _voiced_f0(folder: Path, name: str) -> Floats | str:
    try:
        _, f0_hz, _ = pitch.track(folder / name, name, _FIRST_PASS_HZ, _FIRST_PASS_STEP_S)
    except InputError as error:
        return str(error)
    return f0_hz[~np.isnan(f0_hz)]


def _speaker_range(f0_hz: Floats) -> tuple[float, float]:
    """Wide enough for the low and high ends of a tone language's contours."""
    if not len(f0_hz):
        return _FIRST_PASS_HZ
    lower, upper = np.quantile(f0_hz, [0.25, 0.75])
    return max(round(0.6 * lower), _FIRST_PASS_HZ[0]), round(1.8 * upper)


def _with_contours(folder: Path, tokens: list[Token], range_hz: tuple[float, float]) -> list[Token]:
    time_s, f0_hz, strength = pitch.track(folder / tokens[0].file, tokens[0].file, range_hz, STEP_S)
    tracked = []
    for token in tokens:
        reach_ms = np.array([-_CONTEXT_MS, token.window.end_ms + _CONTEXT_MS])
        frames = slice(*np.searchsorted(time_s, token.start_s + reach_ms / 1000))
        contour = Contour(1000 * (time_s[frames] - token.start_s), f0_hz[frames], strength[frames])
        # The last frame lies half an analysis window, 25 ms at most, before the sound's end.
        beyond = token.start_s + token.window.syllable_ms / 1000 > time_s[-1] + 0.05
        status = Status.BEYOND_SOUND if beyond else token.status
        tracked.append(replace(token, contour=contour, status=status))
    return tracked


def _usual_direction(tokens: Sequence[Token]) -> Direction:
    """A fall if, in most tokens, F0 drops through the latter part of the final."""
    changes = []
    for token in tokens:
        if token.contour:
            window, time = token.window, token.contour.time_ms
            middle = (window.vowel_onset_ms + window.syllable_ms) / 2
            late = token.contour.f0_hz[(time >= middle) & (time <= window.syllable_ms)]
            changes += list(np.diff(late[~np.isnan(late)]))
    return Direction.FALL if changes and np.median(changes) < 0 else Direction.RISE


def _with_landmarks(token: Token, direction: Direction) -> Token:
    if token.status is not Status.OK or token.contour is None:
        return token
    found = find_landmarks(token.contour, token.window, direction is Direction.FALL)
    if isinstance(found, Status):
        return replace(token, status=found)
    return replace(token, landmarks=found)


def _in_batches[Answer](
    calls: Sequence[Callable[[], Answer]], pool: Pool, progress: Progress
) -> list[Answer]:
    """A few tasks for each process: one for every short file would cost more than the work."""
    size = math.ceil(len(calls) / (4 * pool.size))
    tasks = [partial(_each, calls[start : start + size]) for start in range(0, len(calls), size)]
    return [answer for batch in pool.run_all(tasks, progress) for answer in batch]


def _each[Answer](calls: Sequence[Callable[[], Answer]], progress: Progress) -> list[Answer]:
    answers: list[Answer] = []
    for call in calls:
        progress(Update(len(answers) / len(calls)))
        answers.append(call())
    return answers
