"""One suite of laws over every entry, and the docs' atlas against what is derived."""

import re
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

import derivations as dv
from derivations.risk.atlas import FAMILIES, markdown
from derivations.risk.catalog import MEASURES
from derivations.testing import Distribution, check_measure, laws
from derivations.testing.class_laws import check_classes
from derivations.testing.outcome_laws import check_outcomes
from derivations.testing.trials import Trial

ATLAS = Path(__file__).parents[2] / "docs" / "atlas.md"
ENTRIES = [(family, name) for family in FAMILIES for name in family.catalog]


def check(name, result):
    """The laws of `check_loss`, on the result that the atlas derives anyway."""
    if isinstance(result, dv.Minimizer):
        laws._check_binary(laws._proved(dv.minimize(name)), laws._proved(result), 8, {})
    else:
        (check_classes if isinstance(result, dv.ClassMinimizer) else check_outcomes)(result, 3, {})


@pytest.mark.parametrize(("family", "name"), ENTRIES)
def test_each_loss_obeys_the_laws_and_has_its_row_in_the_docs(family, name):
    entry = family(name, partial(check, name))
    assert entry.statuses == ["proved"]
    assert markdown([entry]).splitlines()[-1] in ATLAS.read_text().splitlines()


def test_the_docs_have_no_other_rows():
    rows = re.findall(r"(?m)^\| (\w+) \| `", ATLAS.read_text())
    assert rows == [name for _, name in ENTRIES]


@pytest.mark.parametrize("name", MEASURES)
def test_each_measure_obeys_the_laws(name):
    check_measure(name, examples=15)


def test_the_laws_hold_at_a_tie_that_rounding_would_break():
    tie = Trial(Distribution(Fraction(1, 10), Fraction(1, 10), Fraction(1, 2)), {"tau": Fraction(9, 10)})
    result = dv.minimize("pinball")
    assert result.at(eta=0.1, tau=0.9) == 0
    laws._check_minimum(result, tie)
