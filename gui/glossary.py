"""The manual's glossary, as tips."""

import re
from functools import cache

import resources


def explanation(label: str) -> str | None:
    """The glossary's sentence for the longest name that the label starts with."""
    names = (n for n in _glossary() if re.match(rf"{re.escape(n)}((?<=_)|(?!\w))", label))
    return _glossary().get(max(names, key=len, default=""))


@cache
def _glossary() -> dict[str, str]:
    text = (resources.DOCS / "glossary.md").read_text("utf-8")
    rows = re.findall(r"^\| (`.*`) \| (.*) \|$", text, re.M)
    return {name: meaning for names, meaning in rows for name in re.findall("`(.*?)`", names)}
