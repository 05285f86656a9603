import pandas as pd
import pytest

from core.progress import Cancelled, unreported
from core.ratings.model.families.zoib import ZoibPart
from core.ratings.model.settings import RatingsSettings
from core.ratings.multiverse.grid import GridCell, ModelGrid, fit_multiverse
from core.ratings.results.fitting import fit_ratings
from tests.making import design_of, nonword_study, write_csv


def test_batch_scores_the_items_fits_twenty_models_and_finds_the_true_one(run, tmp_path):
    frame = nonword_study(8, 96, {"lp_t_c": 0.8})[["participant", "item", "rating"]]
    path = write_csv(tmp_path / "ratings.csv", [list(frame), *frame.to_numpy()])
    options = "--scale", 0, 100, "--lexicon", "cantonese", "--ranking", tmp_path / "ranks.csv"
    status, effects, notes = run("multiverse", path, *options)
    ranks = pd.read_csv(tmp_path / "ranks.csv")
    assert status == 0
    assert len(ranks) == 20
    assert set(ranks.model[:3]) == {"T|C", "T|C + NN", "T|C + GNM"}
    assert set(ranks.checks) == {"passed"}
    assert "Of these 20 models, T|C" in notes
    slopes = effects.query("quantity == 'slope_beta'")
    assert slopes.predictor.value_counts().to_dict() == {
        **dict.fromkeys(["T|O", "T|N", "T|C", "T|S", "T", "NoT"], 3),
        **dict.fromkeys(["NN", "GNM"], 7),
    }
    assert (slopes.query("predictor == 'T|C'")["q2.5"] > 0).all()


def test_a_cancelled_run_resumes_with_the_numbers_of_single_fits(pool):
    frame = nonword_study(5, 24, {"lp_t": 0.5})
    grid = ModelGrid((("lp_t",), ("lp_t_o",)), (("nn",),))
    trials = design_of(frame, *grid.predictors).trials
    seen = []

    def cancel_after_one(update):
        if update.detail and update.detail.fits:
            seen.append(update.detail)
            raise Cancelled

    with pytest.raises(Cancelled):
        fit_multiverse(trials, grid, RatingsSettings(), (), pool, cancel_after_one)
    (begun,) = seen
    assert "of 5 models are fitted" in begun.sentence()
    whole = fit_multiverse(
        trials, grid, RatingsSettings(), list(begun.fits.values()), pool, unreported
    )
    assert whole.is_whole
    assert all(whole.fits[cell] is fit for cell, fit in begun.fits.items())
    single = fit_ratings(design_of(frame, "lp_t"), RatingsSettings(), pool, unreported)
    effect = whole.fits[GridCell(("lp_t",), ())].effects["lp_t",]
    assert effect.slopes[ZoibPart.BETA] == single.parts[0].slope("lp_t").estimate
