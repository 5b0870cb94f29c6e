"""`minimize`, for each family of losses: two classes and one score, K classes, or a real outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar, overload

from ..errors import InputError
from ..kernel import Exhausted, NotShown, Session, subterms
from ..notation import read
from ..notation.sympy_bridge import symbols_by_name
from ..proving.verdict import limited_session
from ..search.decision import new_session
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from . import minimizer
from .classes.analysis import ClassAnalysis
from .classes.instances import check_defined
from .classes.minimizer import ClassMinimizer
from .classes.setting import ClassSetting, read_classes, read_size
from .lifetime import working
from .minimizer import Minimizer
from .outcomes.minimizer import OutcomeMinimizer
from .outcomes.setting import OutcomeSetting, read_outcome

Setting = TypeVar("Setting")


def _checked(work: Callable[[Session], Setting]) -> Setting:
    """A small budget limits the derivation, not the reading."""
    session = new_session()
    try:
        with working(session):
            return work(session)
    except (Exhausted, NotShown) as cause:
        raise InputError(
            f"the loss, weight or assumptions are too large to check: {cause}".rstrip(": ")
        ) from None


def class_setting(loss: object, weight: object, assume: object, classes: object) -> ClassSetting:
    def work(session: Session) -> ClassSetting:
        setting = read_classes(session, loss, weight, assume, read_size(classes))
        check_defined(session, setting)
        return setting

    return _checked(work)


def outcome_setting(loss: object, weight: object, assume: object) -> OutcomeSetting:
    return _checked(lambda session: read_outcome(session, loss, weight, assume))


def is_real(outcome: object, classes: object, labels: object) -> bool:
    """Raises InputError unless the three name one family."""
    if outcome not in (None, "real"):
        raise InputError(f'outcome must be "real" or left out, not {outcome!r}')
    if outcome and classes is not None:
        raise InputError('give either classes or outcome="real", not both')
    if labels is not None and (outcome or classes is not None):
        raise InputError(
            "labels are for two classes and one score; "
            f"leave them out with {'outcome' if outcome else 'classes'}"
        )
    return outcome is not None


@contextmanager
def for_one_score(loss: object) -> Iterator[None]:
    """Where a loss that is refused has a score for each class, the error says so."""
    try:
        yield
    except InputError:
        parts = []
        with suppress(InputError):
            parts = list(subterms(read(loss).term))
        if any(part.op == "apply" and part.data.name == "F" and part.data.indexed for part in parts):
            raise InputError(
                'F[...] is the score of one of several classes: add classes="K" or their number '
                "(--classes K on the command line), or write F for a single score"
            ) from None
        raise


@overload
def minimize(
    loss: object,
    weight: object = ...,
    assume: object = ...,
    *,
    labels: tuple[int, int] = ...,
    budget: int = ...,
    timeout: float = ...,
) -> Minimizer: ...


@overload
def minimize(
    loss: object,
    weight: object = ...,
    assume: object = ...,
    *,
    classes: int | str,
    budget: int = ...,
    timeout: float = ...,
) -> ClassMinimizer: ...


@overload
def minimize(
    loss: object,
    weight: object = ...,
    assume: object = ...,
    *,
    outcome: str,
    budget: int = ...,
    timeout: float = ...,
) -> OutcomeMinimizer: ...


def minimize(
    loss: object,
    weight: object = "none",
    assume: object = (),
    *,
    labels: tuple[int, int] = (-1, 1),
    classes: int | str | None = None,
    outcome: str | None = None,
    budget: int = DEFAULT_BUDGET,
    timeout: float = DEFAULT_SECONDS,
) -> Minimizer | ClassMinimizer | OutcomeMinimizer:
    """Derive the global minimum of the risk of a loss in the label y and the score F, or of a named loss.

    With `classes`, "K" or a number, y is a class and F[j] are the scores. With `outcome="real"`, y is real.
    `weight` is "none", "balanced" (1/P(y)) or a formula in y and prior. The limits hold for each step.

    >>> m = minimize("exp(-y*F)", weight="balanced")
    >>> m.expr, m.measure
    (log(eta*(1 - prior)/(prior*(1 - eta)))/2, 'l/2')
    >>> minimize("log(Sum(exp(F[j]), (j, 1, K))) - F[y]", classes="K").expr
    Eq(F[j], c + log(eta[j]))
    >>> minimize("abs(y - F)", outcome="real").functional
    'the median'
    """
    has_labels = not isinstance(labels, tuple | list) or tuple(labels) != (-1, 1)
    symbols = symbols_by_name(*(each for each in (loss, weight) if hasattr(each, "free_symbols")))
    if is_real(outcome, classes, labels if has_labels else None):
        session = limited_session(budget, timeout)
        with for_one_score(loss):
            setting = outcome_setting(loss, weight, assume)
        return OutcomeMinimizer(session, setting, symbols)
    if classes is not None:
        session = limited_session(budget, timeout)
        return ClassMinimizer(ClassAnalysis(session, class_setting(loss, weight, assume, classes)), symbols)
    with for_one_score(loss):
        return minimizer.minimize(loss, weight, assume, labels=labels, budget=budget, timeout=timeout)
