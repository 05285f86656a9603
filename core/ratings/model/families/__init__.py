"""The response families, a module each."""

from core.ratings.data.trials import Trials
from core.ratings.model.families.cumulative import Cumulative
from core.ratings.model.families.zoib import Zoib
from core.ratings.model.family import Family
from core.ratings.model.settings import ZoibForm

FAMILIES: tuple[type[Family], ...] = (Zoib, Cumulative)
"""A new one goes last, since a part's place seeds its chains. Of those that suit, the last wins."""
PARTS = [part for family in FAMILIES for part in family.all_parts]
DISTRIBUTIONS = list(dict.fromkeys(one for family in FAMILIES for one in family.distributions))


def family_of(trials: Trials, form: ZoibForm = ZoibForm.ZERO_FIRST) -> Family:
    return next(family for family in reversed(FAMILIES) if family.suits(trials))(trials, form)
