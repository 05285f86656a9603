"""The choices in scoring that are ours and not the paper's."""

import math
import re
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Self

from core.errors import InputError


class Counts(StrEnum):
    TYPE = "type"
    TOKEN = "token"


def _setting(
    default: Any, label: str, meaning: str, span: tuple[float, float] | None = None
) -> Any:
    return field(default=default, metadata={"label": label, "meaning": meaning, "span": span})


@dataclass(frozen=True)
class ScoringSettings:
    """The window's controls and the batch options are both made from these fields."""

    counts: Counts = _setting(  # noqa: RUF009 - it returns a `field`
        Counts.TYPE, "Counts", "type: each entry counts once; token: it counts by its frequency"
    )
    alpha: float = _setting(1.0, "Smoothing α", "added to every count", (0.0001, 1000))
    tone_penalty: float = _setting(
        1.0, "T|S penalty", "the weight of ½‖W‖² in the regression of tone", (0.001, 1000)
    )
    gnm_decay: float = _setting(5.75, "GNM decay D", "similarity is exp(−D × distance)", (0, 50))
    tone_weight: float = _setting(1.0, "GNM tone weight", "of tone against one segment", (0, 10))
    empty_distance: float = _setting(
        0.7, "GNM empty slot", "the distance from a segment to an empty slot", (0, 10)
    )
    nn_ignores_tone: bool = _setting(
        False, "NN ignores tone", "neighbours are toneless syllables that differ in one segment"
    )
    nn_counts_homophones: bool = _setting(
        False, "NN counts homophones", "a neighbour counts once for each of its characters or rows"
    )
    glide_in_nucleus: bool = _setting(
        False, "Medial glide in the nucleus", "rather than in the onset"
    )
    keep_neutral_tone: bool = _setting(
        False, "Count neutral-tone syllables", "rather than leave them out of the lexicon"
    )

    def __post_init__(self) -> None:
        for setting in fields(self):
            low, high = setting.metadata["span"] or (-math.inf, math.inf)
            if setting.metadata["span"] and not low <= getattr(self, setting.name) <= high:
                raise InputError(f"{setting.metadata['label']} must be from {low:g} to {high:g}.")

    @classmethod
    def of_text(cls, text: str) -> Self:
        said = dict(re.findall(r"(\w+)=(\S+)", text))
        values: dict[str, Any] = {}
        for setting in (one for one in fields(cls) if one.name in said):
            kind: Any = type(setting.default)
            try:
                values[setting.name] = (
                    said[setting.name] == "True" if kind is bool else kind(said[setting.name])
                )
            except ValueError as error:
                raise InputError(f"The recorded setting {setting.name} cannot be read.") from error
        return cls(**values)

    def as_text(self) -> str:
        return " ".join(f"{one.name}={getattr(self, one.name)}" for one in fields(self))
