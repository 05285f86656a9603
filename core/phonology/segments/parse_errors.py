"""Where in a transcription the reading breaks down."""

from collections.abc import Callable, Iterable

from core.phonology.segments.forms import ParseError
from core.phonology.segments.symbols import units
from core.wording import quoted


def beginnings(spellings: Iterable[str]) -> set[str]:
    return {spelling[:end] for spelling in spellings for end in range(len(spelling) + 1)}


def first_error(
    text: str, tidied: Callable[[str], str], begins: Callable[[str], bool], system: str
) -> ParseError:
    """The first symbol with which no syllable goes on."""
    for start, end in units(text):
        if not begins(tidied(text[:end])):
            symbol = quoted(text[start:end])
            before = text[:start].strip()
            place = f"follow {quoted(before)}" if tidied(before) else "begin a syllable"
            return ParseError(f"{symbol} cannot {place} in {system}.", start, end)
    return ParseError("This is not a whole syllable.", 0, len(text))
