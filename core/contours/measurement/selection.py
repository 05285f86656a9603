"""What is to be measured, and on which tiers: the user's word, and our proposal for the rest."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from core.contours.corpus.corpus import Corpus
from core.contours.corpus.syllables import tone_of
from core.contours.corpus.tiers import OUR_POINT_TIER, TierKind, TierSummary
from core.contours.measurement.landmarks import USUAL_DEFINITION, Definition
from core.errors import InputError
from core.wording import listed, quoted

NO_TIER = ""
"""The user's word that no tier has this role. None leaves that to us."""
_RISES = ("2", "35", "˧˥", "25", "˨˥", "l*h", "l*+h", "l+h*", "lh*", "rise", "rising")
_SYLLABLE_TIER = re.compile(r"syl|σ|音[节節]", re.IGNORECASE)


class Direction(StrEnum):
    RISE = "rise"
    FALL = "fall"


class Reach(StrEnum):
    """How late a peak may lie."""

    NEXT_SYLLABLE = "next-syllable"
    NEXT_LABEL = "next-label"


@dataclass(frozen=True)
class Selection:
    tones: tuple[str, ...]
    """Lexical tones, or whole labels."""
    tier: str | None = None
    direction: Direction | None = None
    """None leaves it to the contours."""
    anchor_to_syllable: bool = False
    syllable_tier: str | None = None
    """With none, the tones' own intervals are the syllables."""
    phone_tier: str | None = None
    """Of phones or vowels, for the vowel onsets."""
    point_tier: str | None = None
    """With the user's own L and H."""
    uses_points: bool | None = None
    """Whether those are taken, or only compared with ours."""
    reach: Reach | None = None
    channel: int | None = None
    """From 1. None takes the one that each speaker's labels fit."""
    with_sandhi: bool = False
    """Whether a third tone before another is a token too."""
    definition: Definition = USUAL_DEFINITION
    ranges_hz: frozenset[tuple[str, tuple[float, float]]] = frozenset()
    """The speakers whose pitch range the user has set."""

    @property
    def is_fall(self) -> bool:
        return self.direction is Direction.FALL

    @property
    def tiers(self) -> list[str]:
        """Those in use."""
        names = [self.tier, self.syllable_tier, self.phone_tier, self.point_tier]
        return list(dict.fromkeys(filter(None, names)))

    @property
    def interval_tiers(self) -> list[str]:
        """Those that every recording needs."""
        return [name for name in self.tiers if name != self.point_tier]

    def wants(self, tone: str | None, label: str) -> bool:
        return any(one == tone or one.casefold() == label.casefold() for one in self.tones)

    def tones_text(self) -> str:
        return listed(self.tones)


def proposed(corpus: Corpus, tier: str | None = None) -> Selection:
    tier = tier or tone_tiers(corpus)[0]
    labels = corpus.tiers[tier].labels
    rises = (label for rise in _RISES for label in labels if label.casefold() == rise)
    return Selection((next(rises, max(labels, key=labels.__getitem__)),), tier)


def named_direction(tone: str) -> Direction | None:
    """Where the label itself says which way it goes, as `L*H`, `falling` and `˧˥` do."""
    levels = "".join(re.findall("[LH]", tone)) if "*" in tone else ""
    chao = tone.translate(str.maketrans("˩˨˧˦˥", "12345"))
    is_chao = bool(re.fullmatch("[1-5]{2}", chao))
    if levels == "LH" or tone.casefold().startswith("ris") or (is_chao and chao[0] < chao[1]):
        return Direction.RISE
    if levels == "HL" or tone.casefold().startswith("fall") or (is_chao and chao[0] > chao[1]):
        return Direction.FALL
    return None


def is_a_guess(corpus: Corpus, selection: Selection) -> bool:
    """Whether nothing in the chosen tier's labels says that they are of tones."""
    tier = corpus.tiers[str(selection.tier)]
    return not tier.has_tones and tier.kind is not TierKind.ACCENTS


def tone_tiers(corpus: Corpus) -> list[str]:
    """Every tier with labels, the likeliest to hold the tones first."""

    def likelihood(name: str) -> tuple[bool, float]:
        tier = corpus.tiers[name]
        if not tier.has_tones:
            if tier.kind not in (TierKind.ACCENTS, TierKind.OTHER):
                return False, -math.inf
            # A few labels that recur are likelier to be tones than words are.
            return tier.kind is TierKind.ACCENTS, -len(tier.labels) / tier.size - tier.is_points
        # Phones come first if they bear about as many tones, since they give the vowel onset.
        return False, sum(tier.labels.values()) * (2 if tier.kind is TierKind.PHONES else 1)

    labelled = (name for name, tier in corpus.tiers.items() if tier.size)
    return sorted(labelled, key=likelihood, reverse=True)


def settled(corpus: Corpus, selection: Selection) -> Selection:
    """With all that was left to us filled in, but for the direction and the channel."""
    if not selection.tones:
        raise InputError("Tick a label to measure.")
    name = _tone_tier(corpus, selection)
    tier = corpus.tiers[name]
    phones = _chosen(corpus, selection.phone_tier, _phone_tiers(corpus, name))
    syllables = _chosen(corpus, selection.syllable_tier, _syllable_tiers(corpus, name, phones))
    points = _chosen(corpus, selection.point_tier, _point_tiers(corpus, name))
    if syllables == name:
        syllables = NO_TIER
    _refuse_unsuited(corpus, name, syllables, phones, points)
    uses_points = (
        points == OUR_POINT_TIER if selection.uses_points is None else selection.uses_points
    )
    # A rime with no syllable around it gives no vowel onset apart from its own start.
    has_onsets = bool(phones) and (
        phones != name or bool(syllables) or tier.kind is TierKind.PHONES
    )
    return replace(
        selection,
        tones=tuple(
            _spelling(corpus, name, tone) or _refuse_tone(corpus, name, tone)
            for tone in selection.tones
        ),
        tier=name,
        syllable_tier=syllables,
        phone_tier=phones if has_onsets else NO_TIER,
        point_tier=points,
        uses_points=uses_points and bool(points),
        reach=selection.reach or (Reach.NEXT_SYLLABLE if tier.has_tones else Reach.NEXT_LABEL),
        anchor_to_syllable=selection.anchor_to_syllable or not has_onsets,
    )


def _tone_tier(corpus: Corpus, selection: Selection) -> str:
    if selection.tier:
        return corpus.tier_called(selection.tier)
    likeliest = tone_tiers(corpus)
    having = (name for name in likeliest if _spelling(corpus, name, selection.tones[0]))
    return next(having, likeliest[0])


def _spelling(corpus: Corpus, name: str, tone: str) -> str | None:
    """The tone or label as this tier has it."""
    tier = corpus.tiers[name]
    wanted = tone.strip().casefold()
    if tier.has_tones and wanted in tier.labels:
        return wanted
    for label in tier.labels:
        if label.casefold() == wanted:
            return label
    for recording in corpus.recordings:
        for interval in recording.tiers.get(name, ()):
            if wanted and interval.label.casefold() == wanted:
                return interval.label
    within = tone_of(wanted)
    return within if tier.has_tones and within in tier.labels else None


def _refuse_tone(corpus: Corpus, name: str, tone: str) -> str:
    tier = corpus.tiers[name]
    noun = "tone" if tier.has_tones else "label"
    raise InputError(
        f"The tier {quoted(name)} in {corpus.folder} has no {noun} {quoted(tone)}. "
        f"Its {noun}s are {listed(list(tier.labels)) or 'all empty'}."
    )


def _refuse_unsuited(corpus: Corpus, tones: str, syllables: str, phones: str, points: str) -> None:
    for name in filter(None, [syllables, phones]):
        if corpus.tiers[name].is_points:
            raise InputError(
                f"The tier {quoted(name)} has points, so it has no syllables or phones."
            )
    if points and corpus.tiers[points].size and not corpus.tiers[points].is_points:
        raise InputError(f"The tier {quoted(points)} has intervals. L and H must be points.")
    if corpus.tiers[tones].is_points and not syllables:
        raise InputError(
            f"The labels on {quoted(tones)} are points, so choose a tier that has their syllables."
        )


def _chosen(corpus: Corpus, name: str | None, proposals: Sequence[str]) -> str:
    if name is None:
        return proposals[0] if proposals else NO_TIER
    return name and corpus.tier_called(name)


def _phone_tiers(corpus: Corpus, tones: str) -> list[str]:
    """Likeliest first, as for the two below."""
    kinds = TierKind.PHONES, TierKind.VOWELS
    found = {name: tier for name, tier in corpus.tiers.items() if tier.kind in kinds and tier.size}

    def likelihood(name: str) -> tuple[bool, bool, int]:
        is_phones = found[name].kind is TierKind.PHONES
        return is_phones and name == tones, is_phones, found[name].size

    return sorted(found, key=likelihood, reverse=True)


def _syllable_tiers(corpus: Corpus, tones: str, phones: str) -> list[str]:
    own = corpus.tiers[tones]
    if own.kind is TierKind.PHONES or _SYLLABLE_TIER.search(tones):
        return []
    others = {name: tier for name, tier in corpus.tiers.items() if _could_be_syllables(tier)}
    named = [name for name in others if _SYLLABLE_TIER.search(name)]
    if not own.is_points:
        return named
    finest = sorted(others, key=lambda name: -others[name].size)
    if phones and corpus.tiers[phones].kind is TierKind.PHONES:
        return [*named, phones]
    return [*named, *finest, *filter(None, [phones])]


def _could_be_syllables(tier: TierSummary) -> bool:
    return tier.kind is TierKind.OTHER and not tier.is_points and tier.size > 0


def _point_tiers(corpus: Corpus, tones: str) -> list[str]:
    found = [
        n for n, tier in corpus.tiers.items() if tier.kind is TierKind.LANDMARKS and n != tones
    ]

    def likelihood(name: str) -> tuple[bool, int]:
        return name == OUR_POINT_TIER, sum(name in one.tiers for one in corpus.recordings)

    return sorted(found, key=likelihood, reverse=True)
