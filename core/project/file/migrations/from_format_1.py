"""Format 1 to format 2.

Format 1's effects were averages over the study's own participants and items, with intervals that
were too narrow. Its results also held the names of people and files.
"""

from dataclasses import replace
from pathlib import PurePosixPath

from core.contours.result import ContourFit
from core.contours.rises import RECORDINGS, TABLE, speaker_column
from core.contours.tokens import Measurements, Selection
from core.fingerprints import fingerprint
from core.pool import InProcess
from core.progress import unreported
from core.project.file.codec import Json
from core.project.file.currency import NEVER_CURRENT
from core.project.state import (
    CONTOUR_EXAMPLE,
    RATINGS_EXAMPLE,
    MeasuredTable,
    Project,
    Recordings,
    Result,
    contour_revision,
    model_revision,
)
from core.project.study import SOURCE
from core.ratings.fit import population_effects
from core.ratings.inspection import Model, population_curves
from core.ratings.trials import Trials
from core.tables.codes import Key, key_for, speaker_key


def reshape(record: dict[str, Json]) -> None:
    match record.get("@"):
        case "Finding":
            record["change"] = None  # a multiverse keeps no draws to work it out from
        case "CellFit":
            record["key"] = NEVER_CURRENT
        case "Responses":
            is_example = record["table"].get("name") == RATINGS_EXAMPLE
            record["public_notes"] = record["notes"] if is_example else []
        case "Corpus":
            del record["name"], record["fields"]
        case "Recordings":
            record["is_example"] = PurePosixPath(record["corpus"]["folder"]).name == CONTOUR_EXAMPLE


def complete(project: Project) -> Project:
    return _with_speakers_coded(_with_ratings_renewed(project))


def _with_ratings_renewed(project: Project) -> Project:
    key = project.study.participant_key if project.study else {}
    multiverse = project.multiverse
    if multiverse:
        found = replace(multiverse.value, trials=_coded_trials(multiverse.value.trials, key))
        multiverse = replace(multiverse, value=found, revision=NEVER_CURRENT)
    fits = tuple(_renewed_model(result, key) for result in project.ratings_fits)
    return replace(project, ratings_fits=fits, multiverse=multiverse)


def _renewed_model(result: Result[Model], key: Key) -> Result[Model]:
    fit = result.value.fit
    design = replace(fit.design, trials=_coded_trials(fit.design.trials, key))
    form = fit.settings.form
    overall, effects = population_effects(design, form, fit.draws, InProcess(), unreported)
    fit = replace(fit, design=design, overall=overall, effects=effects)
    model = replace(result.value, fit=fit, curves=population_curves(fit, InProcess(), unreported))
    return replace(result, value=model, revision=model_revision(design.trials, fit.settings))


def _coded_trials(trials: Trials, key: Key) -> Trials:
    """The levels keep their order, which is that of the draws."""
    levels = trials.participants.levels
    own = key_for(levels, earlier=key)
    participants = replace(trials.participants, levels=tuple(own[level] for level in levels))
    return replace(trials, source=SOURCE, participants=participants)


def _with_speakers_coded(project: Project) -> Project:
    contours, measurements = project.contours, project.measurements
    fit, targets = project.contour_fit, project.targets
    key: Key = {}
    if isinstance(contours, Recordings):
        key = key_for((one.speaker for one in contours.corpus.recordings), "S")
        corpus = contours.corpus.with_speakers_renamed(key)
        contours = replace(contours, corpus=corpus, selection=_coded(contours.selection, key))
    elif isinstance(contours, MeasuredTable) and (speakers := speaker_column(contours.table)):
        key = speaker_key(speakers)
    if measurements:
        measurements = replace(measurements, value=_coded_measurements(measurements.value, key))
    if fit:
        was_tested = targets is not None and targets.revision == _optimum_in_format_1(fit.value)
        coded = _coded_fit(fit.value, key)
        fit = replace(fit, value=coded, revision=contour_revision(coded.rises, coded.settings))
        if targets and was_tested:
            targets = replace(targets, revision=fit.value.optimum_fingerprint)
    return replace(
        project, contours=contours, measurements=measurements, contour_fit=fit, targets=targets
    )


def _coded(selection: Selection, key: Key) -> Selection:
    ranges = frozenset((key[who], own) for who, own in selection.ranges_hz if who in key)
    return replace(selection, ranges_hz=ranges)


def _coded_measurements(measured: Measurements, earlier: Key) -> Measurements:
    key = key_for((one.speaker for one in measured.corpus.recordings), "S", earlier)
    return replace(
        measured,
        corpus=measured.corpus.with_speakers_renamed(key),
        selection=_coded(measured.selection, key),
        tokens=tuple(replace(token, speaker=key[token.speaker]) for token in measured.tokens),
        ranges_hz={key[who]: own for who, own in measured.ranges_hz.items()},
        medians_hz={key[who]: own for who, own in measured.medians_hz.items()},
    )


def _coded_fit(fit: ContourFit, earlier: Key) -> ContourFit:
    """The speakers keep their order, which is that of their factors."""
    rises, by = fit.rises, fit.settings.by
    key = key_for(rises.speakers, "S", earlier)
    is_by_speaker = by == "speaker"

    def level(label: str) -> str:
        return key.get(label, label) if is_by_speaker else label

    def unnamed(reason: str) -> str:
        for label in key:
            reason = reason.replace(f"“{label}”", f"“{level(label)}”")
        return reason

    _, bracket, tone = rises.source.rpartition(" (tone ")
    rises = replace(
        rises.with_conditions(picked={by} if by else set()),
        source=f"{RECORDINGS}{bracket}{tone}" if bracket else TABLE,
        speakers=tuple(key[label] for label in rises.speakers),
    )
    return replace(
        fit,
        rises=rises,
        groups={level(label): _coded_fit(own, key) for label, own in fit.groups.items()},
        differences={level(label): gaps for label, gaps in fit.differences.items()},
        unfitted=tuple(map(unnamed, fit.unfitted)),
    )


def _optimum_in_format_1(fit: ContourFit) -> str:
    rises = fingerprint(fit.rises.durations_ms, fit.rises.observed, *fit.rises.divisions.items())
    return fingerprint(rises, fit.estimation.optimum.parameters, fit.settings.seed)
