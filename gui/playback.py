"""Plays a stretch of sound."""

from collections.abc import Generator
from typing import Any

from core.arrays import Floats
from core.errors import InputError


class Player:
    def __init__(self) -> None:
        self._device: Any = None

    def play(self, samples: Floats, rate: int) -> None:
        """In place of whatever is playing."""
        import miniaudio  # on first use: most runs play nothing

        self.stop()
        stream = _stream(samples)
        next(stream)
        try:
            self._device = miniaudio.PlaybackDevice(miniaudio.SampleFormat.FLOAT32, 1, rate, 60)
            self._device.start(stream)
        except miniaudio.MiniaudioError as error:
            raise InputError("The sound cannot be played: no loudspeaker can be opened.") from error

    def stop(self) -> None:
        if self._device is not None:
            self._device.close()
            self._device = None


def _stream(samples: Floats) -> Generator[bytes, int]:
    wanted = yield b""
    while len(samples):
        piece = samples[:wanted]
        samples = samples[wanted:]
        wanted = yield piece.tobytes()
