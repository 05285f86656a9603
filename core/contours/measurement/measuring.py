"""The job of measuring every token of one tone in a corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from core.arrays import Floats
from core.contours.corpus.corpus import Corpus, Recording
from core.contours.corpus.syllables import tone_of
from core.contours.measurement.landmarks import Contour, TokenStatus, frames_between
from core.contours.measurement.tokens import (
    Direction,
    Measurements,
    Selection,
    Token,
    find_tokens,
    with_landmarks,
)
from core.errors import InputError
from core.pool import ChildModule, Pool, Task
from core.progress import Progress, Update, within
from core.wording import listed, quoted

if TYPE_CHECKING:
    from core.contours.measurement import pitch
else:
    pitch = ChildModule("core.contours.measurement.pitch")

STEP_S = 0.005
_FIRST_PASS_HZ = (60.0, 700.0)
_FIRST_PASS_STEPS_S = (0.03, 0.15)
_ENOUGH_FRAMES = 2000
"""For a speaker's quartiles."""
_CONTEXT_MS = 100
_SLACK_S = 0.1


def warm_up(pool: Pool) -> None:
    pool.warm_up(_load_praat)


def settled(corpus: Corpus, selection: Selection) -> Selection:
    """With the tiers, the tone and the anchoring that the corpus gives."""
    name = corpus.tier(selection.tier)
    tier = corpus.tone_tiers[name]
    tone = tone_of(selection.tone.strip()) or selection.tone
    if tone not in tier.tones:
        raise InputError(
            f"The tier {quoted(name)} in {corpus.folder} has no tone {quoted(selection.tone)}. "
            f"Its tones are {listed(list(tier.tones))}."
        )
    is_chosen = selection.phone_tier in corpus.phone_tiers and not tier.holds_phones
    phones = selection.phone_tier if is_chosen else corpus.phone_tier_for(name)
    to_syllable = selection.anchor_to_syllable or phones is None
    return replace(
        selection, tone=tone, tier=name, phone_tier=phones, anchor_to_syllable=to_syllable
    )


def measure(corpus: Corpus, selection: Selection, pool: Pool, progress: Progress) -> Measurements:
    selection = settled(corpus, selection)
    problems = corpus.faults([selection.tier, selection.phone_tier])
    wanted = {r.name: list(find_tokens(r, selection)) for r in corpus.recordings}

    speakers = {r.speaker for r in corpus.recordings if wanted[r.name]}
    heard = [_File(corpus.folder, r) for r in corpus.recordings if r.speaker in speakers]
    voiced: dict[str, list[Floats]] = defaultdict(list)
    tokens: list[Token] = []

    def is_usable(file: _File, answer: object) -> bool:
        if isinstance(answer, str):
            problems.append(answer)
            tokens.extend(
                replace(token, status=TokenStatus.UNREADABLE) for token in wanted[file.name]
            )
        return not isinstance(answer, str)

    readable = []
    spoken_s = Counter[str]()
    for file in heard:
        spoken_s[file.speaker] += math.ceil(file.end_s)
    surveys = [partial(file.voiced_f0, spoken_s[file.speaker] / _ENOUGH_FRAMES) for file in heard]
    first_pass = within(progress, 0, 0.15, "Finding each voice's range")
    for file, answer in zip(heard, _in_batches(surveys, pool, first_pass), strict=True):
        if is_usable(file, answer):
            voiced[file.speaker].append(answer)
            if wanted[file.name]:
                readable.append(file)
    f0_hz = {speaker: np.concatenate(parts) for speaker, parts in voiced.items()}
    ranges = {
        who: dict(selection.ranges_hz).get(who) or _speaker_range(f0_hz[who]) for who in f0_hz
    }

    tracks = {}
    second_pass = [partial(f.tracked, wanted[f.name], ranges[f.speaker]) for f in readable]
    tracking = within(progress, 0.15, 0.95, "Tracking F0")
    for file, answer in zip(readable, _in_batches(second_pass, pool, tracking), strict=True):
        if is_usable(file, answer):
            tracks[file.name] = answer[1]
            tokens += answer[0]
    if not tracks:
        raise InputError(" ".join(problems[-3:]))
    selection = replace(selection, direction=selection.direction or _usual_direction(tokens))
    marking = [partial(_marked, token, selection) for token in tokens]
    tokens = _in_batches(marking, pool, within(progress, 0.95, 1, "Finding L and H"))
    return Measurements(
        corpus,
        selection,
        tuple(sorted(tokens, key=lambda token: (token.file, token.start_s))),
        ranges,
        {who: float(np.median(own)) if len(own) else math.nan for who, own in f0_hz.items()},
        tracks,
        (*problems, *corpus.problems),
    )


class _File:
    """A recording without its tiers, which the child processes have no need of."""

    def __init__(self, folder: Path, recording: Recording) -> None:
        self.name = recording.name
        self.speaker = recording.speaker
        self._folder = folder
        self._pitch_tier = recording.pitch_tier
        self.end_s = recording.end_s

    def voiced_f0(self, step_s: float, progress: Progress) -> Floats:
        step_s = float(np.clip(step_s, *_FIRST_PASS_STEPS_S))
        _, f0_hz, _ = self._track(_FIRST_PASS_HZ, step_s, progress)
        lasts_s = (
            self.end_s
            if self._pitch_tier
            else pitch.duration_s(self._folder / self.name, self.name)
        )
        if self.end_s > lasts_s + _SLACK_S:
            raise InputError(
                f"{self.name} lasts {lasts_s:.2f} s but its TextGrid runs to {self.end_s:.2f} s, "
                "so they do not belong together."
            )
        return f0_hz[~np.isnan(f0_hz)]

    def tracked(
        self, tokens: list[Token], range_hz: tuple[float, float], progress: Progress
    ) -> tuple[list[Token], Floats]:
        track = self._track(range_hz, STEP_S, progress)
        tracked = []
        for token in tokens:
            end_s = token.start_s + (token.window.end_ms + _CONTEXT_MS) / 1000
            time_s, f0_hz, strength = frames_between(
                track, token.start_s - _CONTEXT_MS / 1000, end_s
            )
            tracked.append(
                replace(token, contour=Contour(1000 * (time_s - token.start_s), f0_hz, strength))
            )
        return tracked, track[:2].astype(np.float32)

    def _track(self, range_hz: tuple[float, float], step_s: float, progress: Progress) -> Floats:
        if name := self._pitch_tier:
            return pitch.read_pitch_tier(self._folder / name, name, self.end_s + _SLACK_S, step_s)
        return pitch.track(self._folder / self.name, self.name, range_hz, step_s, progress)


def _load_praat() -> None:
    import_module("core.contours.measurement.pitch")


def _speaker_range(f0_hz: Floats) -> tuple[float, float]:
    """Wide enough for the low and high ends of a tone language's contours."""
    if not len(f0_hz):
        return _FIRST_PASS_HZ
    lower, upper = np.quantile(f0_hz, [0.25, 0.75])
    return max(round(0.6 * lower), _FIRST_PASS_HZ[0]), round(1.8 * upper)


def _usual_direction(tokens: Sequence[Token]) -> Direction:
    """A fall if, in most tokens, F0 drops through the latter part of the final."""
    changes = []
    for token in tokens:
        if token.contour:
            window = token.window
            time = token.contour.time_ms
            middle = (window.vowel_onset_ms + window.syllable_ms) / 2
            late = token.contour.f0_hz[(time >= middle) & (time <= window.syllable_ms)]
            changes += list(np.diff(late[~np.isnan(late)]))
    return Direction.FALL if changes and np.median(changes) < 0 else Direction.RISE


def _marked(token: Token, selection: Selection, _progress: Progress) -> Token:
    return with_landmarks(token, selection)


def _in_batches(tasks: Sequence[Task[Any]], pool: Pool, progress: Progress) -> list[Any]:
    """Each task's answer, or the message of its refusal.

    Each process gets a few batches: one for every short file would cost more than the work.
    """
    if not tasks:
        return []
    size = math.ceil(len(tasks) / (4 * pool.size))
    batches = [partial(_each, tasks[start : start + size]) for start in range(0, len(tasks), size)]
    return [answer for batch in pool.run_all(batches, progress) for answer in batch]


def _each(tasks: Sequence[Task[Any]], progress: Progress) -> list[Any]:
    answers = []
    for place, task in enumerate(tasks):
        progress(Update(place / len(tasks)))
        try:
            answers.append(task(within(progress, place / len(tasks), (place + 1) / len(tasks), "")))
        except InputError as error:
            answers.append(str(error))
    return answers
