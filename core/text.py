"""Bytes to text."""

import math

from charset_normalizer import from_bytes

from core.errors import InputError

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GBK (Simplified Chinese)",
    "cp950": "Big5 (Traditional Chinese)",
    "cp1252": "Windows-1252 (Western)",
}
"""What Praat and Excel save in, by Python's name."""


def decode(data: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text of the file called `name`, and the encoding that it was read in."""
    if encoding is None:
        # IPA looks like noise to the library, so noise must not count against valid UTF-8.
        matches = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=math.inf)
        guess = next((match for match in matches if match.encoding == "utf_8"), matches.best())
        if guess is None:
            raise InputError(f"{name} is not text in an encoding that can be told. Choose one.")
        return str(guess), guess.encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{name} cannot be read as {encoding}: {error}.") from error
