"""One suite of laws over every entry, and the docs' atlas against what is derived."""

from pathlib import Path

import pytest

from derivations.risk.atlas import entries, markdown
from derivations.risk.catalog import LOSSES, MEASURES
from derivations.testing import check_loss, check_measure

ATLAS = Path(__file__).parents[2] / "docs" / "atlas.md"


@pytest.mark.parametrize("name", LOSSES)
def test_each_loss_obeys_the_laws(name):
    check_loss(name, examples=8)


@pytest.mark.parametrize("name", MEASURES)
def test_each_measure_obeys_the_laws(name):
    check_measure(name, examples=15)


def test_the_atlas_in_the_docs_is_what_is_derived():
    assert markdown(entries()) in ATLAS.read_text()
