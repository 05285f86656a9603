"""The job of measuring every token of one tone in a corpus."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats
from core.contours.corpus import Corpus
from core.contours.landmarks import Contour, Status, find_landmarks
from core.contours.syllables import tone_of
from core.contours.tokens import Direction, Measurements, Selection, Token, find_tokens
from core.errors import InputError
from core.pool import ChildModule, Pool
from core.progress import Progress, Update, within
from core.wording import listed, quoted

if TYPE_CHECKING:
    from core.contours import pitch
else:
    pitch = ChildModule("core.contours.pitch")

STEP_S = 0.005
_FIRST_PASS_HZ, _FIRST_PASS_STEP_S = (60.0, 700.0), 0.03
_CONTEXT_MS = 100
_SLACK_S = 0.1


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
    wanted = {r.name: list(find_tokens(r, selection, tier.holds_phones)) for r in corpus.recordings}

    speakers = {r.speaker for r in corpus.recordings if wanted[r.name]}
    heard = [r for r in corpus.recordings if r.speaker in speakers]
    first_pass = [partial(_voiced_f0, corpus.folder, r.name, r.end_s) for r in heard]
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
        (*problems, *corpus.problems),
    )


def _voiced_f0(folder: Path, name: str, labelled_s: float) -> Floats | str:
    """The F0 of the voiced frames, or else why the sound cannot be used."""
    try:
        time_s, f0_hz, _ = pitch.track(folder / name, name, _FIRST_PASS_HZ, _FIRST_PASS_STEP_S)
    except InputError as error:
        return str(error)
    lasts_s = time_s[0] + time_s[-1]  # the frames are centred in the sound
    if labelled_s > lasts_s + _SLACK_S:
        return (
            f"{name} lasts {lasts_s:.2f} s but its TextGrid runs to {labelled_s:.2f} s, so they "
            "do not belong together."
        )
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
        tracked.append(replace(token, contour=contour))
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
