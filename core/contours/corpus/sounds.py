"""Stretches of a recording, decoded by FFmpeg without loading the whole of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from core.arrays import Floats
from core.errors import InputError

MOST_BYTES = 4_000_000_000
_OPTIONS = {
    # A playlist under a sound's name could otherwise have FFmpeg open other files or addresses.
    "format_whitelist": "wav,w64,flac,aiff,mp3,mov,ogg",
    # It searches a WAV's samples for other formats, which takes longer than tracking their F0.
    "max_probe_packets": "1",
}
_RUN_UP_S = 0.5
"""A compressed frame depends on those before it."""
_SHORTFALL_S = 0.2
_MP3_DELAY = 1105
"""Samples that encoding and decoding put before the sound."""
_MP3_GRANULE = 576
_PRAAT_SKIPS = 625
"""Praat drops this many samples of an MP3, but plays its header frame as silence."""


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Floats
    """(channels, samples), from −1 to 1."""
    rate: int
    start_s: float
    """In the recording."""

    def channel(self, number: int) -> Floats:
        """From 1. A recording with fewer gives its last."""
        return self.samples[min(number, len(self.samples)) - 1]


class SoundFile:
    def __init__(self, path: Path, name: str, textgrid_s: float = 0.0) -> None:
        """`name` is how messages refer to the file. `textgrid_s` is its TextGrid's length."""
        self._path = path
        self._name = name
        with self._opened() as container:
            if path.stat().st_size > MOST_BYTES:
                raise InputError(f"{name} is larger than the limit of {MOST_BYTES // 10**9} GB.")
            stream = container.streams.audio[0]
            self.rate = stream.codec_context.sample_rate
            self.channels = stream.codec_context.layout.nb_channels
            first = self._in_samples(stream.start_time or 0, stream)
            is_mp3 = container.format.name == "mp3"
            if stream.duration is None or (is_mp3 and not first):  # the file does not state it
                packets = container.demux(stream)
                length = self._in_samples(sum(one.duration or 0 for one in packets), stream)
            else:
                length = self._in_samples(stream.duration, stream)
        self._zero = first
        if is_mp3:
            self._zero = _mp3_zero(first, length, self.rate, textgrid_s)
        self.duration_s = (first + length - self._zero) / self.rate
        if self.duration_s <= 0:
            raise InputError(f"{name} cannot be read as a sound: it is empty.")

    def part(self, start_s: float, end_s: float) -> Sound:
        first = round(max(start_s, 0) * self.rate)
        size = round(min(end_s, self.duration_s) * self.rate) - first
        if size <= 0:
            raise InputError(f"{self._name} has no sound at {start_s:.2f} s.")
        samples = np.zeros((self.channels, size), np.float32)
        reached = 0
        for place, block in self._blocks(self._zero + first):
            at = place - self._zero - first
            reached = min(at + block.shape[1], size)
            if reached > max(at, 0):
                samples[:, max(at, 0) : reached] = block[:, max(-at, 0) : reached - at]
            if reached == size:
                break
        if size - reached > _SHORTFALL_S * self.rate:
            raise InputError(f"{self._name} cannot be read as a sound: it is cut short.")
        return Sound(samples, self.rate, first / self.rate)

    def _blocks(self, first: int) -> Iterator[tuple[int, Floats]]:
        """From a little before this sample of the stream on, each with its own place in it."""
        with self._opened() as container:
            stream = container.streams.audio[0]
            if (seek_s := first / self.rate - _RUN_UP_S) > 0:
                container.seek(int(seek_s / _tick_s(stream)), stream=stream)
            for frame in container.decode(stream):
                yield self._in_samples(frame.pts or 0, stream), _as_floats(frame)

    def _in_samples(self, ticks: int, stream: av.AudioStream) -> int:
        return round(ticks * _tick_s(stream) * self.rate)

    @contextmanager
    def _opened(self) -> Iterator[av.container.InputContainer]:
        try:
            with av.open(str(self._path.absolute()), options=_OPTIONS) as container:
                if not container.streams.audio:
                    raise InputError(f"{self._name} cannot be read as a sound: it holds none.")
                yield container
        except (OSError, av.FFmpegError) as error:
            raise InputError(
                f"{self._name} cannot be read as a sound: {error.strerror}."
            ) from error


def _tick_s(stream: av.AudioStream) -> float:
    return float(stream.time_base or 0)


def _as_floats(frame: av.AudioFrame) -> Floats:
    values = frame.to_ndarray()
    if not frame.format.is_planar:
        values = values.reshape(-1, frame.layout.nb_channels).T
    if values.dtype == np.uint8:
        return values / np.float32(128) - 1
    if values.dtype.kind == "i":
        return values * np.float32(2.0 ** (1 - 8 * values.dtype.itemsize))
    return np.nan_to_num(values)


def _mp3_zero(first: int, length: int, rate: int, textgrid_s: float) -> int:
    """The stream's sample at which the TextGrid's time is 0.

    It may have been made on the original sound, or on the MP3 with some of its delay. Its length
    tells which. `first` is 0 if the file has no header frame to state the delay.
    """
    labelled = round(textgrid_s * rate)
    if labelled == length:
        return first
    if (labelled + _PRAAT_SKIPS) % _MP3_GRANULE == 0:
        header_frame = _MP3_GRANULE if rate < 32_000 else 2 * _MP3_GRANULE
        return _PRAAT_SKIPS - header_frame if first else _PRAAT_SKIPS
    return max(first, _MP3_DELAY)
