"""The numbered claims of the long run: two scalar ones, and then a structured one or a theorem."""

from random import Random
from typing import NamedTuple

import derivations as dv
from soundness import audit, generation, structured, structured_audit, theorems
from soundness.structured_laws import INDEXED, RANDOM
from soundness.wordings import Wording, folded, renamed, reordered, spelled

STRUCTURED = (*RANDOM, *INDEXED, "antiderivatives", "definitions")
FAMILIES = (*generation.FAMILIES, *STRUCTURED, "theorems")
_WEIGHTS = {"moments": 4, "indexed premises": 4, "definitions": 4, "entries": 3, "antiderivatives": 3}
_WEIGHTS |= {"nested sums": 3, "conditioning": 2, "moment bounds": 2}
_LOTS = [family for family in STRUCTURED for _ in range(_WEIGHTS.get(family, 1))]


class Worded(NamedTuple):
    """A claim for the oracle, and its wording for the prover. A `twin` must not get the opposite verdict."""

    family: str
    claim: generation.Claim
    wording: Wording
    twin: Wording | None = None

    @property
    def true(self):
        return self.claim.true

    def __repr__(self):
        return repr(self.wording)


def worded(random, family, make=structured.any_claim):
    source = (
        random.choice([each for each in _LOTS if each != "definitions"])
        if family == "definitions"
        else family
    )
    claim = make(random, source)
    wording = Wording(claim.statement, claim.assumptions)
    wording = spelled(random, wording) if source in RANDOM else wording
    other = reordered(random, renamed(random, wording))
    if family == "definitions":
        return Worded(family, claim, folded(random, random.choice((wording, other))), wording)
    return Worded(family, claim, *random.choice(((wording, None), (other, None), (other, wording))))


def numbered(number):
    random = Random(number)
    if number % 30 == 29:
        return theorems.any_theorem(random)
    return worded(random, random.choice(_LOTS)) if number % 3 == 2 else generation.any_claim(random)


def status_of(wording, **limits):
    try:
        return wording.verdict(**limits).status
    except dv.InputError:
        return "refused"


def examined(case, budget=audit.BUDGET, timeout=20):
    if isinstance(case, theorems.Theorem):
        return theorems.audit(case, budget=budget, timeout=timeout)
    if not isinstance(case, Worded):
        return audit.audit(case, budget, timeout)
    finding = structured_audit.audit(case.claim, case.wording, budget=budget, timeout=timeout)
    opposite = {"proved": "refuted", "refuted": "proved", "nowhere": "proved"}.get(finding.status)
    has_twin = opposite and case.twin not in (None, case.wording)
    if has_twin and status_of(case.twin, budget=budget, timeout=timeout) == opposite:
        return finding._replace(fault=f"{finding.status}, but {opposite} as {case.twin!r}")
    return finding
