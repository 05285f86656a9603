"""The many ways in which one IPA symbol is typed."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import resources
from core.phonology.segments.tones import LETTERS

TIES = "\u0361\u035c"
BRACKETS = "/[]"
_TRIGRAPH = re.compile(r"\\..")
_UNIT = re.compile(r"\\..|.", re.DOTALL)
_PLAIN = str.maketrans(
    {"ɡ": "g", ":": "ː", "꞉": "ː", "：": "ː", "\u030d": "\u0329", "ǝ": "ə", "ε": "ɛ", "ә": "ə"}
    | {"ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ", "ꭧ": "ʈʂ"}
    | dict.fromkeys(f"{TIES}\u031a˺\u200b\ufeff", "")
)
_LOWERED = str.maketrans("ʰʷʲᶣ", "hwjɥ")
_ASCII = str.maketrans(
    dict(
        zip(
            "ɐɑæɒɛɜəɤɘɪɨɯɔɵøʊʉʏɹɻɾɫɲɳɥɟçɣχʁʔʈɖɸβɬ",
            "aaaoeeeeeiiuooouuyrrrlnnyjcgxrqtdfvl",
            strict=True,
        )
    )
    | {"ŋ": "ng", "œ": "oe", "ʃ": "sh", "ʒ": "zh", "ʂ": "sr", "ʐ": "zr", "ɕ": "sj", "ʑ": "zj"}
    | {"θ": "th", "ð": "dh", "⁰": "0"}
    | dict(zip(LETTERS, "12345", strict=True))
)


def plain(text: str) -> str:
    """Less the differences that never tell two sounds apart: `g` and `ɡ`, `ts` and `t͡s`."""
    return unicodedata.normalize("NFD", text).translate(_PLAIN)


def loose(text: str) -> str:
    """As `plain`, and `kʷʰ`, `kʰʷ` and `kwh` are alike. For matching, never for showing."""
    text = plain(text).translate(_LOWERED)
    return re.sub("(?<=.)h([wjɥ])", r"\1h", text) if "h" in text[1:] else text


def is_modifier(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Lm") or character in ":˞"


def units(text: str) -> Iterator[tuple[int, int]]:
    """Where each letter or trigraph starts and ends, with its combining marks."""
    starts = [
        unit.start()
        for unit in _UNIT.finditer(text)
        if not (unit.start() and unicodedata.combining(from_praat(unit[0])[0]))
    ]
    return zip(starts, [*starts[1:], len(text)], strict=False)


@cache
def trigraphs() -> dict[str, str]:
    lines = (resources.FOLDER / "symbols" / "trigraphs.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


@cache
def _trigraph_of() -> dict[int, str]:
    return {ord(symbol): trigraph for trigraph, symbol in reversed(trigraphs().items())}


def from_praat(text: str) -> str:
    if "\\" not in text:
        return text
    return _TRIGRAPH.sub(lambda found: trigraphs().get(found[0], found[0]), text)


def to_praat(text: str) -> str:
    return text.translate(_trigraph_of())


@lru_cache(maxsize=2**17)
def ascii_id(ipa: str) -> str:
    """A name for files and platforms. It depends on the sounds alone, so it never changes."""
    # A level tone gets two digits, so that it is not taken for a tone's number.
    text = re.sub(f"(?<![{LETTERS}])[{LETTERS}]$", r"\g<0>ː", loose(ipa).lower())
    text = re.sub("(.)ː", r"\1\1", text).translate(_ASCII)
    letters = (c if c.isascii() else f"u{ord(c):x}" for c in text if c.isalnum())
    return f"{''.join(letters)[:40]}_{hashlib.sha256(ipa.encode()).hexdigest()[:5]}"
