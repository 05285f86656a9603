"""IPA to a syllable of a language, or to a word of a lexicon."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from itertools import product

from core.phonology.lexicons.language import Language
from core.phonology.lexicons.lexicon import SyllableLexicon
from core.phonology.segments.forms import SLOTS, Body, ParseError, Syllable, Word, slot_value
from core.phonology.segments.parse_errors import beginnings, first_error
from core.phonology.segments.symbols import (
    BRACKETS,
    TIES,
    from_praat,
    is_modifier,
    loose,
    plain,
    units,
)
from core.phonology.segments.tones import MARKS, TONE, as_digits, as_letters, is_lone_digit, levels
from core.wording import listed, quoted

_PUNCTUATION = re.compile(rf"[\s.ˈˌ{re.escape(BRACKETS)}]")
_TYPED_TONE = re.compile(rf"(?:\\-[1-5]|[{MARKS}])+|\\..")


class LoneDigits(StrEnum):
    LEVEL = "level"
    CATEGORY = "category"


class SyllableReader:
    def __init__(self, lexicon: SyllableLexicon, lone_digits: LoneDigits | None) -> None:
        self._language = language = lexicon.language
        self._lexicon = lexicon
        self._lone_digits = lone_digits
        self._exact = _Spellings(language, plain, with_variants=False)

    def read(self, text: str) -> Syllable | ParseError:
        ipa = _PUNCTUATION.sub("", from_praat(text))
        letters = TONE.sub("", ipa)
        tones = TONE.findall(ipa)
        if len(tones) > 1:
            return ParseError("A second tone: write one syllable in each row.", *_tone_span(text))
        if not tones:
            # A user's lexicon may name its tones by letters, or have none.
            named = (tone for tone in self._language.tones if letters.endswith(tone))
            if (tone := max(named, key=len, default=None)) is not None:
                letters = letters.removesuffix(tone)
                tones = [tone]
        bodies = self._exact.bodies(letters) or self._loose.bodies(letters)
        if not bodies:
            problem = first_error(text, _letters, self._loose.begins, self._language.name)
            hint = (
                "" if self._language.by_number else " To score it, write onset|nucleus|coda|tone."
            )
            return replace(problem, cause=problem.cause + hint)
        if len(bodies) > 1:
            bodies = [body for body in bodies if body in self._lexicon.real_bodies] or bodies
        if len(bodies) > 1:
            ways = " or ".join("|".join([*body, *tones]) for body in bodies)
            return ParseError(f"This can be divided in several ways. Write {ways}.", 0, len(text))
        if not tones:
            return ParseError("The tone is missing.", 0, len(text))
        found = self._tone(tones[0], text)
        return found if isinstance(found, ParseError) else Syllable(*bodies[0], found)

    def read_slots(self, text: str) -> Syllable | ParseError:
        """`onset|nucleus|coda|tone`. Symbols that the language lacks are taken as they are."""
        cells = [slot_value(unicodedata.normalize("NFC", cell)) for cell in text.split("|")]
        if len(cells) != len(SLOTS):
            return ParseError("With bars, write onset|nucleus|coda|tone.", 0, len(text))
        if not any(cells[:3]):
            return ParseError("The segments are missing.", 0, len(text))
        if not self._language.by_number:
            return Syllable(*cells)
        *body, tone = (from_praat(cell) for cell in cells)
        found = self._tone(tone, text)
        if isinstance(found, ParseError) and (found.is_lone_digit or not tone):
            return found
        return Syllable(
            *self._loose.respelt(body), tone if isinstance(found, ParseError) else found
        )

    @cached_property
    def _loose(self) -> _Spellings:
        return _Spellings(self._language, loose, with_variants=True)

    def _tone(self, typed: str, text: str) -> str | ParseError:
        language = self._language
        digits = as_digits(typed)
        if typed in language.tones:
            return typed
        if not is_lone_digit(typed):
            tone = language.by_levels.get(levels(typed) or "") or language.by_number.get(digits)
        elif self._lone_digits is LoneDigits.LEVEL:
            tone = language.by_levels.get(digits)
        elif self._lone_digits is LoneDigits.CATEGORY:
            tone = language.by_number.get(digits)
        else:
            cause = f"{quoted(typed)} could be the level {as_letters(digits)} or tone {digits}."
            return ParseError(cause, *_tone_span(text), is_lone_digit=True)
        if tone is not None:
            return tone
        if not typed:
            return ParseError("The tone is missing.", 0, len(text))
        known = listed([one or "none" for one in language.tones])
        cause = f"{quoted(typed)} is not a tone of {language.name}. Its tones are {known}."
        return ParseError(cause, *_tone_span(text))


class _Spellings:
    """Onsets and rimes by their spellings, once `key` has levelled them."""

    def __init__(self, language: Language, key: Callable[[str], str], with_variants: bool) -> None:
        variants = language.variants if with_variants else {}

        def spelt(slot: str, symbols: Iterable[str]) -> list[tuple[str, str]]:
            others = variants.get(slot, {})
            return [(way, one) for one in symbols for way in (one, *others.get(one, ()))]

        def joined(*slots: list[tuple[str, str]]) -> dict[str, list[tuple[str, ...]]]:
            table: dict[str, list[tuple[str, ...]]] = {}
            for parts in product(*slots):
                ways, symbols = zip(*parts, strict=True)
                table.setdefault(key("".join(ways).replace(" ", "")), []).append(symbols)
            return table

        nuclei = spelt("nuclei", language.nuclei)
        codas = spelt("codas", language.codas)
        glides = spelt("glides", ("", *language.glides))
        self._key = key
        self._onsets = joined(spelt("initials", language.initials), glides)
        self._rimes = joined(nuclei, codas) | {
            key(way): [tuple(str(rime).split("|"))]
            for way, rime in variants.get("rimes", {}).items()
        }
        self._alone = self._onsets, joined(glides, nuclei), joined(codas)

    def bodies(self, letters: str) -> list[Body]:
        text = self._key(letters)
        found = {
            ("".join(onset), nucleus, coda): None
            for split in range(len(text) + 1)
            for onset in self._onsets.get(text[:split], ())
            for nucleus, coda in self._rimes.get(text[split:], ())
        }
        return list(found)

    def respelt(self, body: Sequence[str]) -> Body:
        onset, nucleus, coda = (
            "".join(table.get(self._key(value), [(value,)])[0])
            for value, table in zip(body, self._alone, strict=True)
        )
        rime = self._rimes.get(self._key(body[1] + body[2]), [("", "")])[0]
        return onset, rime[0] if coda and rime[1] == coda else nucleus, coda

    def begins(self, letters: str) -> bool:
        onsets, rimes = self._beginnings
        return letters in onsets or any(
            letters[:split] in self._onsets and letters[split:] in rimes
            for split in range(len(letters) + 1)
        )

    @cached_property
    def _beginnings(self) -> tuple[set[str], set[str]]:
        return beginnings(self._onsets), beginnings(self._rimes)


class WordReader:
    def __init__(self, segments: Sequence[str]) -> None:
        self._segments = {segment: segment for segment in segments}
        for key in (plain, loose):
            self._segments = {key(segment): segment for segment in segments} | self._segments
        self._longest = max(len(segment) for segment in self._segments)

    def read(self, text: str) -> Word | ParseError:
        ipa = from_praat(text).strip().strip(BRACKETS)
        pieces = ipa.split()
        if not pieces:
            return ParseError("The segments are missing.", 0, len(text))
        if len(pieces) == 1 and not self._known(pieces[0]):
            return self._divided(pieces[0], text)
        return tuple(self._known(piece) or unicodedata.normalize("NFC", piece) for piece in pieces)

    def _known(self, piece: str) -> str | None:
        known = self._segments.get
        return known(piece) or known(plain(piece)) or known(loose(piece))

    def _divided(self, ipa: str, text: str) -> Word | ParseError:
        """Without spaces, a word is read only if the lexicon's segments make it in just one way."""
        cuts = [
            start
            for start, _ in units(ipa)
            if not start or not (is_modifier(ipa[start]) or ipa[start - 1] in TIES)
        ]
        ways: dict[int, list[Word]] = {0: [()]}
        for end in [*cuts[1:], len(ipa)]:
            ways[end] = [
                (*head, segment)
                for start in cuts
                if 0 < end - start <= self._longest + 2 and (segment := self._known(ipa[start:end]))
                for head in ways[start]
            ][:2]
        if len(found := ways[len(ipa)]) == 1:
            return found[0]
        if found:
            first, second = (quoted(" ".join(word)) for word in found)
            cause = f"This could be {first} or {second}. Put spaces between the segments."
            return ParseError(cause, 0, len(text))
        start = max(cut for cut in ways if ways[cut])
        symbol = ipa[start : min(cut for cut in ways if cut > start)]
        span = (place := text.find(symbol, start), place + len(symbol))
        cause = f"{quoted(symbol)} is not a segment of the lexicon."
        return ParseError(cause, *(span if place >= 0 else (0, len(text))))


def _letters(text: str) -> str:
    return loose(TONE.sub("", _PUNCTUATION.sub("", from_praat(text))))


def _tone_span(text: str) -> tuple[int, int]:
    spans = [run.span() for run in _TYPED_TONE.finditer(text) if TONE.match(from_praat(run[0]))]
    return spans[-1] if spans else (0, len(text))
