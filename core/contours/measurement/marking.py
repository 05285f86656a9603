"""Gives a token its L and H: from its F0, or where the user has placed them."""

import math
from dataclasses import replace

import numpy as np

from core.contours.measurement.finding import find_landmarks
from core.contours.measurement.landmarks import Contour, Landmarks, TokenStatus
from core.contours.measurement.pauses import is_after_pause, is_before_pause
from core.contours.measurement.selection import Selection
from core.contours.measurement.tokens import PAUSE, UNLABELLED, Token

_NEAREST_VOICING_MS = 25


def with_pauses_heard(token: Token, anchor_to_syllable: bool) -> Token:
    """An unlabelled stretch beside the token is a pause only if the sound says so."""
    assert token.contour is not None
    context = token.context
    if context.previous_tone == UNLABELLED and is_after_pause(token.contour):
        context = context._replace(previous_tone=PAUSE)
    if context.next_tone == UNLABELLED and is_before_pause(token.contour, token.window):
        context = context._replace(next_tone=PAUSE)
        if not anchor_to_syllable:
            token = replace(token, interval_ms=math.nan)
    return replace(token, context=context)


def with_landmarks(token: Token, selection: Selection) -> Token:
    if token.status is not TokenStatus.OK or token.contour is None:
        return token
    found = find_landmarks(token.contour, token.window, selection.is_fall, selection.definition)
    ours = (found.L_ms, found.H_ms) if isinstance(found, Landmarks) else None
    if selection.uses_points:
        found = TokenStatus.NO_POINTS
        if token.own_marks_ms:
            found = placed(token.contour, token.own_marks_ms, selection.is_fall)
    return with_outcome(replace(token, our_marks_ms=ours), found)


def with_outcome(token: Token, found: Landmarks | TokenStatus) -> Token:
    if isinstance(found, TokenStatus):
        return replace(token, status=found, landmarks=None)
    return replace(token, status=TokenStatus.OK, landmarks=found)


def placed(
    contour: Contour, marks_ms: tuple[float, float], is_fall: bool
) -> Landmarks | TokenStatus:
    voiced = ~np.isnan(contour.f0_hz)
    times = contour.time_ms[voiced]
    if not len(times) or np.abs(times[:, None] - marks_ms).min(axis=0).max() > _NEAREST_VOICING_MS:
        return TokenStatus.MARK_UNVOICED
    low_ms, high_ms = marks_ms
    low_hz, high_hz = np.interp(marks_ms, times, contour.f0_hz[voiced]).tolist()
    if high_ms <= low_ms or (high_hz >= low_hz if is_fall else high_hz <= low_hz):
        return TokenStatus.MARKS_REVERSED
    return Landmarks(low_ms, high_ms, low_hz, high_hz, low_ms, (low_hz, low_hz, high_hz))
