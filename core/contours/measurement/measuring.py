"""The job of measuring every token of one tone in a corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from core.contours.corpus.corpus import Corpus, Recording
from core.contours.corpus.syllables import is_pause
from core.contours.measurement.labelled import find_tokens, labelled_syllables
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.marking import with_landmarks, with_pauses_heard
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.selection import Direction, Selection, named_direction, settled
from core.contours.measurement.tokens import Token
from core.contours.measurement.voices import RecordingFile, voices_of
from core.errors import InputError
from core.pool import ChildModule, Pool, Task, in_batches
from core.progress import Progress, within

if TYPE_CHECKING:
    from core.contours.measurement import tracking
else:
    tracking = ChildModule("core.contours.measurement.tracking")

_ENOUGH_FRAMES = 2000
"""For a speaker's quartiles."""


_SPILL_MS = 30
_RAW_S = 40
"""So much of each speaker is tracked unfiltered too, to see whether the filter suits them."""


def warm_up(pool: Pool) -> None:
    pool.warm_up(_load_praat)


def measure(corpus: Corpus, selection: Selection, pool: Pool, progress: Progress) -> Measurements:
    selection = settled(corpus, selection)
    problems = corpus.faults(selection.interval_tiers)
    wanted = {r.name: list(find_tokens(r, selection, corpus.tiers)) for r in corpus.recordings}
    toned = {
        r.name for r in corpus.recordings if wanted[r.name] or _has_tones(corpus, r, selection)
    }
    speakers = {r.speaker for r in corpus.recordings if r.name in toned}
    heard = [_file(corpus, r, selection) for r in corpus.recordings if r.speaker in speakers]
    tokens: list[Token] = []

    def usable(files: list[RecordingFile], answers: list[Any]) -> dict[RecordingFile, Any]:
        found = {}
        for file, answer in zip(files, answers, strict=True):
            if isinstance(answer, InputError):
                problems.append(str(answer))
                tokens.extend(replace(t, status=TokenStatus.UNREADABLE) for t in wanted[file.name])
            else:
                found[file] = answer
        return found

    spoken_s = Counter[str]()
    for file in heard:
        spoken_s[file.speaker] += math.ceil(file.end_s)
    tasks: list[Task[Any]] = []
    before_s = defaultdict[str, float](float)
    for file in heard:
        step_s = spoken_s[file.speaker] / _ENOUGH_FRAMES
        tasks.append(partial(tracking.first_pass, file, step_s, _RAW_S - before_s[file.speaker]))
        before_s[file.speaker] += file.end_s
    stage = within(progress, 0, 0.3, "Finding each voice's range")
    first_passes = usable(heard, in_batches(tasks, pool, stage))
    voices = voices_of(first_passes, selection)

    readable = [file for file in first_passes if file.name in toned]
    tasks = [
        partial(tracking.second_pass, file, voices[file.speaker].tracker, wanted[file.name])
        for file in readable
    ]
    stage = within(progress, 0.3, 0.95, "Tracking F0")
    tracks = {}
    for file, (own, track) in usable(readable, in_batches(tasks, pool, stage)).items():
        tracks[file.name] = track
        tokens += own
    if not any(wanted[name] for name in tracks):
        raise InputError(" ".join(problems[-3:]) or "No token has both a label and a syllable.")

    selection = replace(
        selection,
        direction=selection.direction
        or named_direction(selection.tones[0])
        or _usual_direction(tokens),
    )
    tasks = [partial(_marked, token, selection) for token in tokens]
    tokens = in_batches(tasks, pool, within(progress, 0.95, 1, "Finding L and H"))
    return Measurements(
        corpus,
        selection,
        tuple(sorted(tokens, key=lambda token: (token.file, token.start_s))),
        {who: voice.tracker.range_hz for who, voice in voices.items()},
        {who: voice.median_hz for who, voice in voices.items()},
        tracks,
        (*problems, *corpus.problems),
        {who: voice.tracker.channel for who, voice in voices.items() if voice.has_channels},
        tuple(who for who, voice in voices.items() if not voice.tracker.is_filtered),
    )


def _has_tones(corpus: Corpus, recording: Recording, selection: Selection) -> bool:
    """Then it is tracked for the chart of all the tones, though it has none to measure."""
    return any(one.tone for one in labelled_syllables(recording, selection, corpus.tiers))


def _file(corpus: Corpus, recording: Recording, selection: Selection) -> RecordingFile:
    labels = recording.tiers.get(selection.syllable_tier or str(selection.tier), ())
    spans_s = [(one.start_s, one.end_s) for one in labels if not is_pause(one.label)]
    return RecordingFile(
        corpus.folder,
        recording.name,
        recording.speaker,
        recording.pitch_tier,
        recording.end_s,
        np.reshape(spans_s, (-1, 2)),
    )


def _load_praat() -> None:
    import_module("core.contours.measurement.tracking")


def _usual_direction(tokens: Sequence[Token]) -> Direction:
    """A fall if F0 mostly drops from the middle of the final to just past the syllable's end."""
    changes = []
    for token in tokens:
        if token.contour:
            window = token.window
            middle_ms = (window.vowel_onset_ms + window.syllable_ms) / 2
            late = token.contour.between(middle_ms, window.syllable_ms + _SPILL_MS).f0_hz
            changes += list(np.diff(late[~np.isnan(late)]))
    return Direction.FALL if changes and np.median(changes) < 0 else Direction.RISE


def _marked(token: Token, selection: Selection, _progress: Progress) -> Token:
    if token.contour is None:
        return token
    return with_landmarks(with_pauses_heard(token, selection.anchor_to_syllable), selection)
