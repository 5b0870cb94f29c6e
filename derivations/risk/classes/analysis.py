"""The minimum of the risk for several classes: for all their numbers if that can be had, and else for one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from ...kernel import ONE, Exhausted, NotShown, Session, all_of, num
from ..evaluation import Numbers
from ..lifetime import working
from .answer import Answer
from .separable import Separable
from .setting import ClassSetting
from .written_out import WrittenOut

_FALLBACK = 3
_NO_RULE = "no rule settled where the global minimum lies"


class ClassAnalysis:
    """`answer` is proved for all that was asked, or is None for the `reason` given."""

    def __init__(self, session: Session, setting: ClassSetting) -> None:
        self.session, self.setting, self.reason = session, setting, ""
        self._by_size: dict[int, Answer | None] = {}
        with working(session):
            self._general = self._attempt(Separable, setting)
            self.answer = self._general or (self.for_size(setting.size) if setting.size else None)
            if self.answer is None and self.nearest:
                self.reason = (
                    f"it stays open for a general K, and is proved for K = {self.nearest.setting.size} only"
                )
        self.reason = "" if self.answer else self.reason

    def _attempt(self, method: type[Separable | WrittenOut], setting: ClassSetting) -> Answer | None:
        try:
            return method(self.session, setting)
        except (NotShown, Exhausted, RecursionError) as failure:
            self.reason = self.reason or str(failure) or _NO_RULE
            return None

    def for_size(self, size: int) -> Answer | None:
        if size not in self._by_size:
            self.session.renew()
            reason = self.reason
            self._by_size[size] = self._attempt(WrittenOut, replace(self.setting, size=size))
            self.reason = reason or self.reason * (self._general is None)
        return self._by_size[size]

    @cached_property
    def nearest(self) -> Answer | None:
        """The answer, or else one for the fewest classes beyond two that the assumptions allow."""
        if self.answer or self.setting.size:
            return self.answer
        sizes = self.allowed_sizes(range(_FALLBACK, 2 * _FALLBACK))
        return self.for_size(sizes[0]) if sizes else None

    def allowed_sizes(self, sizes: Iterable[int]) -> list[int]:
        limits = [each for each in self.setting.assumptions if each.free == {"K"} and "apply" not in each.ops]
        return [size for size in sizes if Numbers({"K": num(size)}).holds(all_of(*limits))]

    def answers(self) -> Iterator[Answer]:
        """The nearest; and where a property holds for the given number of classes alone, one for that."""
        yield from filter(None, [self.nearest])
        if self._general and self.setting.size and (own := self.for_size(self.setting.size)):
            yield own

    @cached_property
    def unweighted(self) -> ClassAnalysis:
        return self if self.setting.weight == ONE else ClassAnalysis(self.session, self.setting.unweighted)
