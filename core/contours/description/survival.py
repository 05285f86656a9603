"""How many tokens could be measured in each context. A result describes only those."""

from collections import Counter
from typing import NamedTuple

from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.tokens import PAUSE, TONELESS, UNLABELLED, Token
from core.tables.output import Sheet
from core.tables.table import natural_order

_FEWEST_TOKENS = 10
_UNEVEN = 0.3
"""Between the shares that were measured in two contexts."""
_NEIGHBOURS = {
    PAUSE: "a pause",
    TONELESS: "a syllable with no tone",
    UNLABELLED: "unlabelled speech",
}


class Survival(NamedTuple):
    context: str
    tokens: int
    measured: int
    usual_reason: str

    @property
    def share(self) -> float:
        return self.measured / self.tokens

    def text(self) -> str:
        return f"{self.measured:,} of {self.tokens:,} {self.context}"


def table(measured: Measurements) -> Sheet:
    rows = [
        [
            one.context,
            f"{one.tokens:,}",
            f"{one.measured:,}",
            f"{100 * one.share:.0f}",
            one.usual_reason,
        ]
        for kind in _by_context(measured)
        for one in kind
    ]
    return Sheet(["Context", "Tokens", "Measured", "Measured (%)", "Commonest reason if not"], rows)


def sentence(measured: Measurements) -> str:
    """On the two contexts of one kind that fare most unlike, if they are far apart."""
    pairs = []
    for kind in _by_context(measured):
        common = sorted(
            (one for one in kind if one.tokens >= _FEWEST_TOKENS), key=lambda one: one.share
        )
        if common:
            pairs.append((common[-1].share - common[0].share, common[0], common[-1]))
    if not pairs or max(pairs)[0] < _UNEVEN:
        return ""
    _, worst, best = max(pairs)
    return (
        f"The contexts are unevenly measured: {worst.text()}, but {best.text()}. The results say "
        "less about the first."
    )


def _by_context(measured: Measurements) -> list[list[Survival]]:
    """For each kind of context that varies, among the tokens that the user wanted."""
    tokens = [token for token in measured.tokens if token.status is not TokenStatus.OUT_OF_CONTEXT]
    found = []
    for contexts in zip(*map(_contexts, tokens), strict=True):
        statuses: dict[str, Counter[TokenStatus]] = {}
        for context, token in zip(contexts, tokens, strict=True):
            statuses.setdefault(context, Counter())[token.status] += 1
        if len(statuses) > 1:
            found.append(
                [_survival(one, statuses[one]) for one in sorted(statuses, key=natural_order)]
            )
    return found


def _survival(context: str, statuses: Counter[TokenStatus]) -> Survival:
    reasons = [status for status, _ in statuses.most_common() if status is not TokenStatus.OK]
    return Survival(
        context, statuses.total(), statuses[TokenStatus.OK], reasons[0] if reasons else ""
    )


def _contexts(token: Token) -> tuple[str, ...]:
    context = token.context
    before, after = (
        _NEIGHBOURS.get(tone, f"tone {tone}") for tone in (context.previous_tone, context.next_tone)
    )
    return (
        f"in {context.condition or 'no condition'}",
        f"after {before}",
        f"before {after}",
        f"where the onset is {context.onset}",
    )
