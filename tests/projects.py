"""A small project that has something in every field, under labels that invite mishaps."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace

import numpy as np

from core.contours.measurement.review import Correction, Review
from core.contours.model.estimates import ContourSettings
from core.phonology.stimuli.nonwords import ListSpecification
from core.phonology.stimuli.stimulus_list import Stimuli
from core.progress import unreported
from core.project import contour_actions, ratings_actions, stimulus_actions
from core.project.state import Project
from core.ratings.data.fates import Rule
from core.ratings.data.roles import Predictor
from core.ratings.importers.responses import Request
from core.ratings.model.settings import RatingsSettings, SamplerSettings
from core.ratings.multiverse.grid import ModelGrid
from core.saving import UNSAVED
from tests.making import nonword_study, write_corpus, write_csv

LABELS = ("=1+1", "<script>alert(1)</script>", '"); x', "../a")
HEADER = '../"); x <script>'
PERSONAL = (
    "ada.l@example.org",
    "203.0.113.77",
    "5f3a9c1d2e4b6a7c8d9e0f12",
    "37.774929",
    "-122.419416",
)
"""The coordinates are too large and too long for a posterior draw to begin with them."""


def done(project, action, pool):
    return action.apply(project, action.job(pool, unreported))


def assert_alike(one, other, where="project"):
    if is_dataclass(one):
        assert type(one) is type(other), where
        for name in (field.name for field in fields(one) if field.metadata != UNSAVED):
            assert_alike(getattr(one, name), getattr(other, name), f"{where}.{name}")
    elif isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, where, strict=True)
    elif isinstance(one, Mapping):
        assert_alike(list(one.items()), list(other.items()), where)
    elif isinstance(one, tuple | list):
        assert type(one) is type(other), where
        for pair in zip(one, other, strict=True):
            assert_alike(*pair, where)
    else:
        assert one == other or (one != one and other != other), where


def write_ratings(folder):
    """Simulated. The file's own name is an address too."""
    frame = nonword_study(8, 12, {"lp_t": 0.5})[["participant", "item", "rating"]]
    person = frame.participant.str[1:].astype(int)
    frame[HEADER] = np.resize(LABELS, len(frame))
    frame["participant"] = person.map(lambda n: LABELS[n] if n < 4 else f"P{n}")
    frame["email"], frame["IPAddress"], frame["PROLIFIC_PID"] = PERSONAL[:3]
    frame["LocationLatitude"], frame["LocationLongitude"] = PERSONAL[3:]
    frame["comment"] = np.where(frame.index == 5, f"write to {PERSONAL[0]} please", "none")
    folder.mkdir(parents=True, exist_ok=True)
    return write_csv(folder / f"{PERSONAL[0]}.csv", [list(frame), *frame.to_numpy()]), frame


def whole_project(folder, pool):
    path, frame = write_ratings(folder / PERSONAL[2])
    rows = tuple((item, LABELS[at % 4]) for at, item in enumerate(frame.item.unique()))
    project = Project(
        Stimuli(rows, ("note",)),
        specification=ListSpecification(size=6, left_out=frozenset({("onset", "kʷ")})),
        ratings_settings=RatingsSettings(seed=7, sampling=SamplerSettings(draws=750)),
        grid=ModelGrid((("lp_t",), ("lp_t_o",)), ()),
        contour_settings=ContourSettings(resamples=40, by="speaker", seed=3),
    )
    project = done(project, stimulus_actions.generate_nonwords(project), pool)
    project = done(project, ratings_actions.open_ratings(Request((path,))), pool)
    project = project.with_roles(
        low=0.0, high=100.0, predictors=(Predictor("lp_t", False), Predictor(HEADER, True))
    ).with_exclusions(rules=frozenset({(Rule.CONSTANT, 90.0)}), rows=frozenset({3}))
    for seed, speaker in enumerate(("=1+1", "声 调"), start=1):
        write_corpus(folder / "录音 takes" / speaker, tokens=22, seed=seed)
    project = done(project, contour_actions.open_recordings(folder / "录音 takes"), pool)
    corrections = (
        Correction("=1+1/take00.wav", 0.4, marks_s=(0.38, 0.53)),
        Correction("=1+1/take01.wav", 0.4, excluded=LABELS[1]),
    )
    project = replace(project, review=Review(corrections))
    for step in (
        ratings_actions.fit_model,
        ratings_actions.fit_all_models,
        contour_actions.measure_recordings,
        contour_actions.fit_contour_model,
        contour_actions.ask_which_targets,
    ):
        project = done(project, step(project), pool)
    return project
