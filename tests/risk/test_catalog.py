"""One suite of laws over every entry, and the docs' atlas against what is derived."""

from fractions import Fraction
from pathlib import Path

import pytest

import derivations as dv
from derivations.risk.atlas import BinaryEntry, ClassEntry, OutcomeEntry, entries, markdown
from derivations.risk.catalog import CLASS_LOSSES, LOSSES, MEASURES, OUTCOME_LOSSES
from derivations.testing import Distribution, check_loss, check_measure, laws
from derivations.testing.class_laws import check_classes
from derivations.testing.outcome_laws import check_outcomes
from derivations.testing.trials import Trial

ATLAS = Path(__file__).parents[2] / "docs" / "atlas.md"


@pytest.mark.parametrize("name", LOSSES)
def test_each_loss_obeys_the_laws(name):
    check_loss(name, examples=8)


@pytest.mark.parametrize("name", MEASURES)
def test_each_measure_obeys_the_laws(name):
    check_measure(name, examples=15)


def test_the_atlas_in_the_docs_is_what_is_derived():
    assert markdown(entries(families=[BinaryEntry])) in ATLAS.read_text()


@pytest.mark.parametrize(
    ("family", "name"),
    [*((ClassEntry, name) for name in CLASS_LOSSES), *((OutcomeEntry, name) for name in OUTCOME_LOSSES)],
)
def test_each_loss_of_the_other_families_is_in_the_atlas_and_obeys_the_laws(family, name):
    check = check_classes if family is ClassEntry else check_outcomes
    entry = family(name, lambda result: check(result, 3, {}))
    assert entry.statuses == ["proved"]
    assert markdown([entry]).splitlines()[-1] in ATLAS.read_text().splitlines()


def test_the_laws_hold_at_a_tie_that_rounding_would_break():
    tie = Trial(Distribution(Fraction(1, 10), Fraction(1, 10), Fraction(1, 2)), {"tau": Fraction(9, 10)})
    result = dv.minimize("pinball")
    assert result.at(eta=0.1, tau=0.9) == 0
    laws._check_minimum(result, tie)
