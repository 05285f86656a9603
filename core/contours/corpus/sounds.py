"""Stretches of a recording, read through Praat without loading the whole of it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from core.contours.corpus.textgrids import praat_says
from core.errors import InputError

MOST_BYTES = 4_000_000_000
_SMALL_BYTES = 2_000_000


class SoundFile:
    def __init__(self, path: Path, name: str) -> None:
        """`name` is how messages refer to the file."""
        self._name = name
        with self.reading():
            if (size := path.stat().st_size) > MOST_BYTES:
                raise InputError(f"{name} is larger than the limit of {MOST_BYTES // 10**9} GB.")
            is_small = size < _SMALL_BYTES
            self._sound = (
                parselmouth.Sound(str(path))
                if is_small
                else call("Open long sound file", str(path))
            )
            self.duration_s = float(call(self._sound, "Get end time"))

    def part(self, start_s: float, end_s: float) -> parselmouth.Sound:
        """With the times that it has in the file."""
        start_s = max(start_s, 0)
        end_s = min(end_s, self.duration_s)
        with self.reading():
            if not isinstance(self._sound, parselmouth.Sound):
                return call(self._sound, "Extract part", start_s, end_s, "yes")
            if end_s - start_s == self.duration_s:
                return self._sound
            return self._sound.extract_part(start_s, end_s, preserve_times=True)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                # Praat only warns of a file that is cut short, and fills it with silence.
                warnings.simplefilter("error", parselmouth.PraatWarning)
                yield
        except (OSError, parselmouth.PraatError, parselmouth.PraatWarning) as error:
            cause = praat_says(error)
            raise InputError(f"{self._name} cannot be read as a sound: {cause}") from error
