"""The two passes over one recording. Only child processes import this."""

from dataclasses import replace
from itertools import batched

import numpy as np

from core.arrays import Floats
from core.contours.corpus.sounds import SoundFile
from core.contours.measurement import channels, pitch
from core.contours.measurement.landmarks import Contour, frames_between
from core.contours.measurement.pauses import PAUSE_MS
from core.contours.measurement.tokens import Token
from core.contours.measurement.voices import (
    STEP_S,
    FirstPass,
    RecordingFile,
    Tracker,
)
from core.errors import InputError
from core.progress import Progress

_FIRST_STEPS_S = (0.03, 0.15)
_SLACK_S = 0.1
_MOST_CHANNELS = 8
_SURE = 0.7
"""Filtered noise can pass for a weak voice, at a pitch that is not the speaker's."""


def first_pass(
    file: RecordingFile, step_s: float, raw_until_s: float, progress: Progress
) -> list[FirstPass]:
    """For each channel. Its start is tracked both filtered and raw, and a long one is sampled."""
    stride = max(int(step_s / _FIRST_STEPS_S[1]) // 2, 1)
    step_s = float(np.clip(step_s, *_FIRST_STEPS_S))
    if file.pitch_tier:
        return [FirstPass(_drawn(file, step_s)[1], np.empty(0))]
    sound_file = _opened(file)
    numbers = range(1, 1 + min(sound_file.channels, _MOST_CHANNELS))
    trackers = [Tracker(channel=n, is_filtered=how) for n in numbers for how in (True, False)]
    f0_hz = {tracker: [np.empty(0)] for tracker in trackers}
    loudness = []
    for sound, start_s, end_s in pitch.pieces(sound_file, progress, stride):
        for tracker in trackers:
            if tracker.is_filtered or start_s < raw_until_s:
                _, found, strength = pitch.frames(pitch.analyse(sound, tracker, step_s))
                f0_hz[tracker].append(np.where(strength > _SURE, found, np.nan))
        if len(numbers) > 1:
            loudness.append(channels.loudness(sound, start_s, end_s))
    contrasts = channels.contrasts_db(np.hstack(loudness), file.labelled_s) if loudness else [0.0]
    return [
        FirstPass(np.concatenate(f0_hz[filtered]), np.concatenate(f0_hz[raw]), float(contrast))
        for (filtered, raw), contrast in zip(
            batched(trackers, 2, strict=True), contrasts, strict=False
        )
    ]


def second_pass(
    file: RecordingFile, tracker: Tracker, tokens: list[Token], progress: Progress
) -> tuple[list[Token], Floats]:
    """The tokens with their contours, and the whole track."""
    if file.pitch_tier:
        track = _drawn(file, STEP_S)
    else:
        track = pitch.track(_opened(file), tracker, STEP_S, progress)
    return [_with_contour(token, track) for token in tokens], track[:2].astype(np.float32)


def _with_contour(token: Token, track: Floats) -> Token:
    marks_ms = token.own_marks_ms or (0, 0)
    first_s = token.start_s + (min(marks_ms[0], 0) - PAUSE_MS) / 1000
    last_s = token.start_s + (max(marks_ms[1], token.window.end_ms) + PAUSE_MS) / 1000
    time_s, f0_hz, strength = frames_between(track, first_s, last_s)
    return replace(token, contour=Contour(1000 * (time_s - token.start_s), f0_hz, strength))


def _opened(file: RecordingFile) -> SoundFile:
    sound_file = SoundFile(file.folder / file.name, file.name, file.end_s)
    if file.end_s > sound_file.duration_s + _SLACK_S:
        raise InputError(
            f"{file.name} lasts {sound_file.duration_s:.2f} s but its TextGrid runs to "
            f"{file.end_s:.2f} s, so they do not belong together."
        )
    return sound_file


def _drawn(file: RecordingFile, step_s: float) -> Floats:
    name = str(file.pitch_tier)
    return pitch.read_pitch_tier(file.folder / name, name, file.end_s + _SLACK_S, step_s)
