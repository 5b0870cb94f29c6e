"""Theorems: a statement, its assumptions and its steps."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..kernel import Status, var
from ..proving.claims import as_list
from ..proving.steps import Derivation, Step, overall
from ..proving.verdict import limited_session
from ..report.page import Row
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .lemmas import facts_of
from .lines import Line, Misprint
from .optimum import optimum_of
from .reading import Text
from .wording import front_of

__all__ = ["Line", "Misprint", "Theorem"]

_STRANGER = " stands only in the stated result, so it is any number; where= can define it"


class Theorem:
    """A list of steps, a statement about the optimum of a `risk`, an `objective` or a `loss`, or both.

    State the one `minimizer`, or with `unique=False` any one; or `minimizers`, the condition on `variable`
    that holds exactly at them; or the `minimum`; or nothing, to have the result found. The same goes for
    maxima. A step may write R(F) for the risk, use what `where` defines, and rest on the steps before it
    and on the theorems in `uses`.

    >>> Theorem("Squared loss", risk="(a - F)**2 + (b - F)**2", minimizer="(a + b)/2").verify().status
    <Status.PROVED: 'proved'>
    >>> Theorem("The mean", risk="E[(Y - c)**2]", variable="c").verify().result
    'c = E[Y]'
    """

    def __init__(
        self,
        title: str,
        *,
        risk: object = None,
        objective: object = None,
        loss: object = None,
        weight: object = None,
        labels: object = None,
        outcome: str | None = None,
        variable: object = "F",
        minimizer: object = None,
        minimizers: object = None,
        minimum: object = None,
        maximizer: object = None,
        maximizers: object = None,
        maximum: object = None,
        unique: bool = True,
        assume: object = (),
        where: Mapping[Any, object] | None = None,
        steps: object = (),
        uses: object = (),
    ) -> None:
        arguments = {name: value for name, value in locals().items() if name not in ("self", "title", "uses")}
        if not isinstance(title, str):
            raise InputError(f"a theorem's title must be text, not {title!r}")
        self.title, self._text = title, Text(arguments)
        self._uses: list[Theorem] = []
        for each in as_list(uses, "uses"):
            if not isinstance(each, Theorem):
                raise InputError(f"uses= must list theorems, not {each!r}")
            self._uses.append(each)

    def verify(self, *, budget: int = DEFAULT_BUDGET, timeout: float = DEFAULT_SECONDS) -> Derivation:
        """Derive the result, compare it with the stated one, and check each step. Limits are per step."""
        session, text = limited_session(budget, timeout), self._text
        used = [each.verify(budget=budget, timeout=timeout) for each in self._uses]
        lemmas = [step for derivation in used for step in derivation.steps]
        own: list[Step] = []
        try:
            assumptions = tuple(map(text.definitions.expand, text.assumptions))
            optimum = optimum_of(session, text.statement, assumptions) if text.statement else None
            derived, implied = (optimum.steps, optimum.implied) if optimum else ([], ())
            told = set(optimum.guesses if optimum else ())
            for line in text.lines:
                own.append(line.step(session, text.scope, facts_of((*lemmas, *derived, *own)), told))
        finally:
            session.release()
        assumed, definitions = (*text.assumptions, *implied), text.definitions.equations
        front = front_of(text.subject, text.written, optimum, definitions, assumed)
        remarks = [Row("uses", [each.title], each.status) for each in used]
        if text.statement and overall(derived) == Status.REFUTED:
            strangers = sorted(text.statement.strangers(*assumptions))
            remarks += (Row("note", [var(each), _STRANGER]) for each in strangers)
        return Derivation(
            self.title,
            (*derived, *own),
            assumed,
            definitions,
            front._replace(remarks=remarks),
            len(derived),
            optimum.members if optimum else None,
        )

    def __repr__(self) -> str:
        return f"<Theorem {self.title!r}>"
