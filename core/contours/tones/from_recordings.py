"""The tracks of every syllable that has a tone, from recordings that have been measured."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.contours.corpus.corpus import Recording
from core.contours.corpus.syllables import SpokenSyllable
from core.contours.measurement.labelled import labelled_syllables
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.voices import STEP_S
from core.contours.tones.tracks import MOST_TONES, TokenName, Tracks, division_of, f0_at
from core.errors import InputError
from core.wording import counted, quoted


class _Rime(NamedTuple):
    recording: Recording
    syllable: SpokenSyllable
    times_s: Floats
    f0_hz: Floats


@lru_cache(maxsize=1)
def tracks_of_recordings(measured: Measurements, reviewed: Measurements, steps: int) -> Tracks:
    """A token's F0 is as the user corrected it, and one that they excluded is left out."""
    edited = {(token.file, token.start_s): token for token in reviewed.tokens if token.review}
    rimes = []
    excluded = 0
    for rime in _rimes(measured, steps):
        token = edited.get((rime.recording.name, rime.syllable.start_s))
        if token and token.status is TokenStatus.EXCLUDED:
            excluded += 1
        elif token and token.review.has_f0 and token.contour:
            frames_s = token.start_s + token.contour.time_ms / 1000
            rimes.append(
                rime._replace(f0_hz=f0_at(rime.times_s, frames_s, token.contour.f0_hz, STEP_S))
            )
        else:
            rimes.append(rime)
    tones = division_of([str(rime.syllable.tone) for rime in rimes])
    if not 0 < len(tones.levels) <= MOST_TONES:
        raise InputError(
            f"The tier {quoted(str(measured.selection.tier))} gives {len(tones.levels)} different "
            f"tones, and a chart takes from 1 to {MOST_TONES}. Choose the tier with the tones."
        )
    stretch = "rime" if measured.selection.phone_tier else "labelled interval"
    notes = [f"The steps run from the start of each {stretch} to its end."]
    if excluded:
        notes.append(f"Left out by hand: {counted(excluded, 'token')}.")
    conditions = division_of([rime.recording.condition for rime in rimes])
    return Tracks(
        tuple(
            TokenName(rime.recording.name, str(number), rime.syllable.label)
            for number, rime in zip(count(1), rimes)
        ),
        division_of([rime.recording.speaker for rime in rimes]),
        tones,
        {"condition": conditions} if len(conditions.levels) > 1 else {},
        np.array([rime.times_s for rime in rimes]),
        np.array([rime.f0_hz for rime in rimes]),
        tuple(notes),
    )


@lru_cache(maxsize=1)
def _rimes(measured: Measurements, steps: int) -> list[_Rime]:
    found = []
    corpus = measured.corpus
    shares = np.linspace(0, 1, steps)
    for recording in corpus.recordings:
        if (track := measured.tracks.get(recording.name)) is None:
            continue
        labelled = labelled_syllables(recording, measured.selection, corpus.tiers)
        toned = [one for one in labelled if one.tone]
        starts_s, ends_s = np.reshape([(one.vowel_onset_s, one.end_s) for one in toned], (-1, 2)).T
        times_s = starts_s[:, None] + (ends_s - starts_s)[:, None] * shares
        frames_s, frames_hz = track.astype(float)
        f0_hz = f0_at(times_s, frames_s, frames_hz, STEP_S)
        found += [_Rime(recording, *own) for own in zip(toned, times_s, f0_hz, strict=True)]
    return found
