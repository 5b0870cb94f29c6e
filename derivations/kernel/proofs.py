"""The kernel's conclusions and their proofs, as plain data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from .terms import Term


class Leaf(StrEnum):
    """The procedures at which a proof ends."""

    NORMAL_FORM = "normal form"
    SIGNS = "signs"
    Z3 = "real arithmetic"
    BALLS = "ball arithmetic"


class Call(NamedTuple):
    """A rule, the context in which it was applied, and its other arguments, with None for each tactic."""

    rule: str
    premises: tuple[Term, ...]
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]


class Proof(NamedTuple):
    """`answers` has what the rule was told each time that it asked, in order: a conclusion, a simplified
    term, a candidate from the advisor, or None where nothing was found.
    """

    call: Call
    answers: tuple[Conclusion | Simplified | Term | None, ...]


@dataclass(frozen=True)
class Conclusion:
    """What a rule gives. Only the kernel builds one, and only a leaf has no proof."""

    proof: Proof | None = field(default=None, kw_only=True, repr=False, hash=False)


@dataclass(frozen=True)
class Fact(Conclusion):
    """At no point where the premises are true is the statement false. It may be undefined at some.

    `rule`, `certificate` and `parts` outline how that was shown, and `proof` has every side condition too.
    """

    premises: tuple[Term, ...]
    statement: Term
    rule: str
    certificate: tuple[Term, ...] = ()
    parts: tuple[Fact, ...] = ()


class Simplified(NamedTuple):
    """A leaf, by normal form: where the premises hold and the term is defined, it has this value."""

    premises: tuple[Term, ...]
    term: Term
    value: Term


class Frame:
    """A rule at work. In a replay, it takes its answers from `script`."""

    __slots__ = ("answers", "script")

    def __init__(self, script: Iterator[Any] | None = None) -> None:
        self.answers: list[Any] = []
        self.script = script
