"""A rival that fits better than the constraint model, in its own terms."""

from core.contours.description.rises import Rises
from core.contours.model.estimates import PARAMETERS, Leader, Parameter, ParameterEstimate
from core.contours.model.rivals import Boundary, Rival
from core.contours.model.variants import Variant
from core.wording import listed, rounded

_BOUNDARIES = {
    Boundary.SYLLABLE_START: "the syllable's start",
    Boundary.SYLLABLE_END: "the syllable's end",
    Boundary.VOWEL_ONSET: "the vowel onset",
    Boundary.NEXT_VOWEL_ONSET: "the next vowel onset",
}
_DURATIONS = ("syllable", "vowel_onset", "interval")
_START = Parameter("L", "the start", "ms")
_END = Parameter("H", "the end", "ms")
_SIZE = Parameter("M", "the size", "Hz")
_MIDDLE = Parameter("middle", "the middle", "ms")
_DURATION_TARGET = Parameter("T_D", "Duration that it should have", "ms")


def terms(leader: Leader, rises: Rises) -> list[tuple[Parameter, ParameterEstimate]]:
    parameters = (one.in_unit_of(rises) for one in _parameters(leader.rival))
    return list(zip(parameters, leader.estimates, strict=True))


def sentence(leader: Leader, rises: Rises) -> str:
    size = _SIZE.in_unit_of(rises)
    rival = leader.rival
    first, second, third, *_ = leader.estimates
    match rival.variant:
        case Variant.FIXED_OFFSETS:
            start, end = (_BOUNDARIES[boundary] for boundary in rival.boundaries)
            return (
                f"The contour is best described by fixed offsets: it starts {_offset(first)} "
                f"{start}, ends {_offset(second)} {end}, and spans {_amount(third, size.unit)}."
            )
        case Variant.CONSTANT_SHAPE:
            return (
                f"The contour is best described as a constant shape: it lasts "
                f"{_amount(second, 'ms')} and spans {_amount(third, size.unit)}. "
                f"{_lengthening(leader, [_MIDDLE])}"
            )
        case Variant.UNRESTRICTED:
            return (
                "The contour is best described by straight lines on the durations. At their means "
                f"it starts {_amount(first, 'ms')} into the syllable, ends at "
                f"{_amount(second, 'ms')} and spans {_amount(third, size.unit)}. "
                f"{_lengthening(leader, [_START, _END, size])}"
            )
    model = "with a target for its duration in place of its slope"
    if rival.variant is not Variant.DURATION:
        model = f"without a target for the {rival.variant.target}"
    values = [f"{one.name} is {_amount(found, one.unit)}" for one, found in terms(leader, rises)]
    return f"The contour is best described {model}: {listed(values)}."


def _parameters(rival: Rival) -> list[Parameter]:
    """In the order of `Leader.estimates`."""
    match rival.variant:
        case Variant.FIXED_OFFSETS:
            start, end = (_BOUNDARIES[boundary] for boundary in rival.boundaries)
            return [
                Parameter("L_offset", f"Start, after {start}", "ms"),
                Parameter("H_offset", f"End, after {end}", "ms"),
                Parameter("M", "Size", "Hz"),
            ]
        case Variant.CONSTANT_SHAPE:
            return [
                Parameter("middle", "Middle, at the mean durations", "ms"),
                Parameter("duration", "Duration, from L to H", "ms"),
                Parameter("M", "Size", "Hz"),
                *_changes([_MIDDLE], rival.durations),
            ]
        case Variant.UNRESTRICTED:
            return [
                Parameter("L", "Start, at the mean durations", "ms"),
                Parameter("H", "End, at the mean durations", "ms"),
                Parameter("M", "Size, at the mean durations", "Hz"),
                *_changes([_START, _END, _SIZE], rival.durations),
            ]
        case Variant.DURATION:
            return [*PARAMETERS[:3], _DURATION_TARGET]
    return [one for one, is_free in zip(PARAMETERS, rival.variant.free, strict=True) if is_free]


def _changes(measures: list[Parameter], durations: tuple[int, ...]) -> list[Parameter]:
    slopes = [
        Parameter(
            f"{one.name}_per_{_DURATIONS[row]}",
            f"Change in {one.meaning} for each ms of the {_DURATIONS[row].replace('_', ' ')}",
            f"{one.unit}/ms",
        )
        for one in measures
        for row in durations
    ]
    together = [
        Parameter(
            f"{one.name}_if_longer", f"Change in {one.meaning} if all are 10% longer", one.unit
        )
        for one in measures
    ]
    return [*slopes, *together] if durations else []


def _lengthening(leader: Leader, measures: list[Parameter]) -> str:
    if not leader.rival.durations:
        return ""
    changes = zip(measures, leader.estimates[-len(measures) :], strict=True)
    said = [f"{one.meaning} by {_amount(change, one.unit)}" for one, change in changes]
    return f"Durations that are 10% longer change {listed(said)}."


def _offset(estimate: ParameterEstimate) -> str:
    if estimate.value >= 0:
        return f"{_amount(estimate, 'ms')} after"
    earlier = ParameterEstimate(-estimate.value, -estimate.high, -estimate.low)
    return f"{_amount(earlier, 'ms')} before"


def _amount(estimate: ParameterEstimate, unit: str) -> str:
    interval = f" ({estimate.interval()})" if estimate.interval() else ""
    return f"{rounded(estimate.value)} {unit}{interval}"
