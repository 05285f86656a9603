"""Rebuilds the syllable counts and the symbol tables in `resources/` from their sources.

    uv run --with pycantonese==5.0.0 --with panphon==0.22.2 python -m tools.build_resources

Unihan is read from Debian's `unicode-data`, or from the folder that `--unihan` names.
"""

import bz2
import csv
import re
import string
import sys
import unicodedata
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.resources import files
from itertools import product
from pathlib import Path

import parselmouth
import pycantonese
from pycantonese.data.rime_cantonese import CHARS_TO_JYUTPING

import resources
from core.phonology.lexicons.language import bundled_language, syllables_file
from core.phonology.segments.forms import SLOTS, Syllable
from core.phonology.segments.symbols import plain
from core.phonology.segments.tones import LETTERS
from core.tables.output import Sheet

type Use = tuple[str, str, int]
"""A romanised syllable, the character that is read so (if known), and how often."""

_EXAMPLES = 3


def cantonese() -> Iterable[Use]:
    corpus = [(token.word, token.jyutping, 1) for token in pycantonese.hkcancor().tokens()]
    dictionary = [(word, jyutping, 0) for word, jyutping in CHARS_TO_JYUTPING.items()]
    for word, jyutping, count in corpus + dictionary:
        syllables = re.findall("[a-z]+[1-6]", jyutping or "")
        aligned = len(syllables) == len(word) and not re.search("[ -~]", word)
        for place, syllable in enumerate(syllables):
            yield syllable, word[place] if aligned else "", count


def mandarin(unihan: Path) -> Iterable[Use]:
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    for name in ("Readings", "Variants"):
        with bz2.open(unihan / f"Unihan_{name}.txt.bz2", "rt", encoding="utf-8") as lines:
            for code, field, value in (
                line.rstrip().split("\t") for line in lines if line[0] == "U"
            ):
                fields[field][code] = value
    counts = fields["kHanyuPinlu"]
    for code, readings in counts.items():
        # A traditional character repeats its simplified form's counts.
        simplified = set(fields["kSimplifiedVariant"].get(code, "").split()) - {code}
        if not any(counts.get(twin) == readings for twin in simplified):
            for syllable, count in re.findall(r"(\S+)\((\d+)\)", readings):
                yield syllable, chr(int(code[2:], 16)), int(count)
    for field in ("kTGHZ2013", "kXHC1983"):
        for code, entries in fields[field].items():
            for entry in entries.split():
                yield entry.split(":")[1], chr(int(code[2:], 16)), 0


def write_syllables(name: str, notation: str, uses: Iterable[Use]) -> None:
    romanisation = bundled_language(name).romanisations[notation]
    characters: dict[Syllable, Counter[str]] = defaultdict(Counter)
    unread = set()
    for spelling, character, count in uses:
        if isinstance(syllable := romanisation.read(spelling), Syllable):
            if romanisation.spell(syllable) != spelling:
                sys.exit(f"{spelling} is read as {syllable}, which is spelt otherwise.")
            characters[syllable][character] += count
        else:
            unread.add(spelling)
    rows = []
    for syllable, counts in sorted(characters.items()):
        known = [character for character, _ in counts.most_common() if character]
        used = [character for character in known if counts[character]]
        homophones = max(len(used), 1) if counts.total() else 0
        rows.append([*syllable, counts.total(), homophones, "".join((used or known)[:_EXAMPLES])])
    text = Sheet([*SLOTS, "frequency", "homophones", "characters"], rows).as_text()
    syllables_file(name).write_text(text, "utf-8")
    print(f"{name}: {len(rows)} syllables. Outside the analysis:", *sorted(unread), file=sys.stderr)


def write_symbols(name: str, table: dict[str, str]) -> None:
    text = "".join(f"{key}\t{value}\n" for key, value in table.items())
    (resources.FOLDER / "symbols" / f"{name}.tsv").write_text(text, "utf-8")


def features() -> dict[str, str]:
    with (files("panphon") / "data" / "ipa_all.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    table: dict[str, str] = {}
    for row in rows:
        segment = row.pop("ipa")
        values = [v for k, v in row.items() if k not in ("hitone", "hireg")]
        if set(values) != {"0"}:
            table.setdefault(plain(segment), "".join(values))
    return table


def trigraphs() -> dict[str, str]:
    """Asks Praat itself what each pair of keys stands for."""
    grid = parselmouth.TextGrid(0, 1, ["tier"], [])
    table = {}
    keys = (string.ascii_letters + string.digits + string.punctuation).replace("\\", "")
    for pair in product(keys, repeat=2):
        trigraph = "\\" + "".join(pair)
        parselmouth.praat.call(grid, "Set interval text", 1, 1, trigraph)
        parselmouth.praat.call(grid, "Convert to Unicode")
        symbol = parselmouth.praat.call(grid, "Get label of interval", 1, 1)
        if len(symbol) == 1 and not symbol.isascii() and unicodedata.category(symbol)[0] in "LMS":
            table[trigraph] = symbol
    # The tone letters are later than the Praat that Parselmouth embeds.
    return table | {f"\\-{level}": letter for level, letter in enumerate(LETTERS, start=1)}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--unihan", type=Path, default=Path("/usr/share/unicode"))
    unihan = parser.parse_args().unihan
    write_symbols("features", features())
    write_symbols("trigraphs", trigraphs())
    write_syllables("cantonese", "jyutping", cantonese())
    write_syllables("mandarin", "pinyin", mandarin(unihan))


if __name__ == "__main__":
    main()
