"""Both files of format 1 were written by its release, from simulated data."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from core.project import ratings_actions
from core.project.anonymity import anonymised
from core.project.file.archive import open_project, save_project
from core.project.file.migrations import FORMAT_VERSION, MIGRATIONS
from core.project.steps import Step
from core.ratings.data.fates import Reason
from core.ratings.multiverse.tables import Axis, MultiverseTable, effects_sheet
from core.report.cautions import cautions
from tests.core.project.schema import schema
from tests.projects import assert_alike, done

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(scope="module")
def sliders():
    return open_project(DATA / "format-1.tonewright")


@pytest.fixture(scope="module")
def ordinal():
    return open_project(DATA / "format-1-ordinal.tonewright")


def test_what_is_stored_changes_only_with_a_new_format_and_its_migration():
    assert list(MIGRATIONS) == list(range(1, FORMAT_VERSION))
    recorded = (DATA / f"format-{FORMAT_VERSION}.schema.txt").read_text("utf-8").splitlines()
    assert schema() == recorded, "See “Changing the format” in docs/project-file.md."


def test_the_schema_shows_a_change_deep_inside():
    def root(kind):
        @dataclass
        class Inner:
            value: kind

        @dataclass
        class Outer:
            inner: tuple[Inner, ...] | None

        return Outer

    assert schema(root(int)) == schema(root(int)) != schema(root(float))


def test_fits_of_ratings_open_as_current(sliders, ordinal):
    assert sliders.is_current(Step.RATINGS_MODEL)
    assert ordinal.is_current(Step.RATINGS_MODEL)


def test_a_contour_fit_that_had_no_rivals_is_out_of_date_and_needs_no_target(sliders, ordinal):
    assert ordinal.is_out_of_date(Step.CONTOUR_MODEL)
    assert "needed" not in sliders.tested_targets.value.sheet().as_text()


def test_what_the_earlier_tracker_measured_is_kept_but_out_of_date(sliders):
    assert "raw autocorrelation" in sliders.reviewed.method()
    assert sliders.contour_fit is not None
    assert not any(map(sliders.is_current, (Step.LANDMARKS, Step.CONTOUR_MODEL)))


def test_stimuli_and_generated_nonwords_are_kept(sliders):
    assert len(sliders.stimuli.rows) == 12
    assert sliders.nonwords.revision == sliders.nonword_revision
    assert len(sliders.nonwords.value.syllables) == 6


def test_a_users_lexicon_is_kept(ordinal):
    assert ordinal.stimuli.lexicon.name == "invented.csv"


def test_ratings_keep_their_other_columns(ordinal):
    assert "age" in ordinal.ratings.responses.table.headers


def test_exclusions_and_corrections_are_kept(sliders, ordinal):
    assert sliders.ratings.exclusions.rows == {3}
    assert ordinal.study.row_fates.counts() == {Reason.KEPT: 112, Reason.PARTICIPANT_BY_HAND: 14}
    assert sliders.reviewed.tokens[0].review.text() == "L and H by hand"


def test_a_fit_of_sliders_keeps_its_draws(sliders):
    slope = sliders.ratings_fits[0].value.fit.parts[0].slope("lp_t")
    assert slope.estimate.mean == pytest.approx(slope.draws.mean())
    assert slope.draws.shape[0] == 4


def test_an_ordinal_fit_keeps_its_estimates(ordinal):
    slope = ordinal.ratings_fits[0].value.fit.parts[0].slope("lp_t")
    assert slope.estimate.mean == 0.4835859300433123


def test_a_fit_to_recordings_keeps_its_estimates_under_the_speakers_codes(sliders):
    fit = sliders.contour_fit.value
    assert fit.estimates[0].value == 0.3853716948311192
    assert list(fit.groups) == list(sliders.reviewed.ranges_hz) == ["S1", "S2"]


def test_a_fit_to_a_table_of_rises_keeps_each_speakers_factor(ordinal):
    fit = ordinal.contour_fit.value
    factors = dict(zip(fit.rises.speakers, (one.value for one in fit.factors), strict=True))
    assert factors == pytest.approx({"S1": 1.2876464, "S2": 0.7785505, "S3": 0.9975084})


def test_the_tests_of_targets_are_kept(sliders, ordinal):
    assert len(sliders.tested_targets.value.models) == 6
    assert ordinal.tested_targets


def test_a_fit_gets_the_populations_effects_from_its_stored_draws(ordinal):
    model = ordinal.ratings_fits[0].value
    draws = model.fit.parts[0].draws
    x = np.unique(model.fit.design.columns[1])
    rows = model.fit.design.columns[1]
    shares = np.array([np.mean(rows == value) for value in x])
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)

    def rating(x):
        first = draws.participant_sd[..., :1]
        second = draws.participant_sd[..., 1:] * x
        variance = first**2 + second**2 + 2 * draws.correlations * first * second + draws.item_sd**2
        mean = draws.coefficients[..., :1] + draws.coefficients[..., 1:] * x
        eta = mean[..., None] + np.sqrt(variance)[..., None] * nodes
        thresholds = np.moveaxis(draws.auxiliary, -1, 0)[..., None, None]
        return 1 + sum(expit(eta - threshold) @ weights / weights.sum() for threshold in thresholds)

    half = rows.std(ddof=1) / 2
    change = (rating(x + half) - rating(x - half)) @ shares
    found = model.fit.effects[0].change.rating
    expected = change.mean(), *np.quantile(change, [0.025, 0.975])
    assert (found.mean, found.low, found.high) == pytest.approx(expected, abs=0.001)
    band = np.quantile(rating(x[:1]), [0.025, 0.975])
    assert model.curves[0].bands[2][1:, 0] == pytest.approx(band, abs=0.06)


def test_a_multiverse_keeps_its_slopes_and_is_out_of_date_until_fitted_again(
    sliders, pool, tmp_path
):
    save_project(sliders, tmp_path / "p.tonewright")
    for project in (sliders, open_project(tmp_path / "p.tonewright")):
        found = project.multiverse.value
        assert project.is_out_of_date(Step.MULTIVERSE)
        assert any("too narrow" in said for said in cautions(project))
        assert len(found.ranked) == 2
        assert {row[3].partition("_")[0] for row in effects_sheet(found).rows} == {"slope"}
        assert not any(
            block.estimates for block in MultiverseTable(found, Axis.PROBABILITY, True).blocks()
        )
    again = done(sliders, ratings_actions.fit_all_models(sliders), pool)
    assert again.is_current(Step.MULTIVERSE)
    assert not again.multiverse.value.lacks_effects


def test_saved_again_it_is_the_same_study_with_no_names(ordinal, tmp_path):
    save_project(ordinal, path := tmp_path / "p.tonewright")
    with zipfile.ZipFile(path) as archive:
        assert b"Zz" not in archive.read("project.json")
    reopened = open_project(path)
    assert_alike(anonymised(ordinal), reopened)
    assert reopened.is_current(Step.RATINGS_MODEL)
    assert reopened.is_out_of_date(Step.CONTOUR_MODEL)
