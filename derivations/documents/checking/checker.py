"""Goes through a document in reading order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from flint import fmpq

from ...errors import InputError
from ...kernel import Exhausted, NotShown, Term, subterms
from ..files.blocks import Directive, Document
from ..files.sources import Token, spell
from ..formulas.atoms import as_written, plain_text
from ..formulas.chains import Chain
from ..steps import DocumentStep, StepStatus
from .chain_walk import ChainWalk
from .inquiry import Finding
from .knowledge import Knowledge, Origin, Rule, Statement, parameters_of
from .links import Examiner, Setting, is_definable
from .mentions import note_mention
from .passages import Passage, Turn, passages
from .premises import directed, listed_values
from .sides import Side
from .survey import survey

_SOURCE_LINES_KEPT = 4


class Checker:
    def __init__(self, document: Document) -> None:
        self.items = passages(document.blocks)
        self.formulas = [item for item in self.items if isinstance(item, Passage)]
        self.vocabulary = survey(document.blocks, self.formulas)
        self.examiner = Examiner()
        self.pending = ""  # `ignore` or `given`, for the next formula with a relation
        self.carried: list[Side] = []
        self.previous: Statement | None = None
        self.written: dict[Term, fmpq] = {}  # the decimals of the latest chain
        for item in self.items:  # a mistyped directive is reported before any work is done
            if isinstance(item, Directive) and item.argument:
                directed(item, self.vocabulary)

    def derivations(self) -> list[tuple[Token, range]]:
        """Where each derivation starts, and the numbers of its formulas. Short inline ones join the next."""
        related = sorted((each for each in self.formulas if each.chains), key=lambda each: each.order)
        starts = [each for each in related if each.displayed or _is_worked(each.chains[0])] or related[:1]
        ends = [each.order + 1 for each in starts[:-1]] + [each.order + 1 for each in related[-1:]]
        return [
            ((each.subject.tokens or [each.chains[0].signs[0].token])[0], range(first, end))
            for each, first, end in zip(starts, [0, *ends], ends, strict=False)
        ]

    def steps(self, on_progress: Callable[[float], None] = lambda _: None) -> tuple[DocumentStep, ...]:
        found: list[tuple[tuple[int, int, int], DocumentStep]] = []
        for place, item in enumerate(self.items):
            if isinstance(item, Turn):
                self.examiner.knowledge.move_on(new_topic=item.new_topic)
                self.carried, self.previous = [], None
            elif isinstance(item, Directive):
                self._obey(item)
            else:
                following = next(iter(self.items[place + 1 : place + 2]), None)
                found += self._passage(item, isinstance(following, Passage) and following.adjoins)
                on_progress((place + 1) / len(self.items))
        return tuple(step for _, step in sorted(found, key=lambda pair: pair[0]))

    def _obey(self, directive: Directive) -> None:
        knowledge = self.examiner.knowledge
        if directive.verb == "reset":
            self.examiner.knowledge, self.carried, self.previous = Knowledge(), [], None
            self.vocabulary.values.clear()
            self.vocabulary.ranges.clear()
        elif not directive.argument:
            self.pending = directive.verb
        else:
            origin = replace(knowledge.origin(directive.comment.line), is_directive=True)
            for term in directed(directive, self.vocabulary):
                self._assume(term, origin)

    def _assume(self, term: Term, origin: Origin) -> None:
        knowledge = self.examiner.knowledge
        if term.op == "=" and is_definable(term.args[0]) and term.args[0] not in subterms(term.args[1]):
            knowledge.forget(term.args[0], generally=True)
            knowledge.add_rule(Rule(term.args[0], term.args[1], origin, parameters_of(*term.args)))
            return
        knowledge.add_premises([Statement(term, origin)])
        if values := listed_values(term):
            self.vocabulary.values[min(term.free)] = values

    def _passage(
        self, passage: Passage, is_adjoined: bool
    ) -> Iterator[tuple[tuple[int, int, int], DocumentStep]]:
        self.examiner.knowledge.sentence = passage.sentence
        if self.pending != "ignore":
            note_mention(passage, self.vocabulary, self.examiner.knowledge)
        if not passage.chains:
            return
        verb = self.pending
        self.pending = verb if passage.qualifies else ""
        if verb == "ignore":
            return
        knowledge = self.examiner.knowledge
        if not passage.adjoins:
            self.previous = None
        knowledge.display += passage.displayed
        main = [chain for chain in passage.chains if not chain.is_condition]
        numbers = {id(chain): number for number, chain in enumerate(passage.chains)}
        for place, host in enumerate(main):
            is_continued = place + 1 < len(main) or is_adjoined
            for chain in (*host.conditions, host):
                is_next = chain is host and (chain.starts_row or chain.after_arrow)
                setting = Setting(
                    chain,
                    passage.cues,
                    passage.displayed,
                    self.previous if is_next else None,
                    not place,
                    is_continued,
                    _is_alternative(chain, passage.chains),
                )
                for index, finding in self._chain(setting, trusted=verb == "given").items():
                    yield (
                        (passage.order, numbers.get(id(chain), 0), index),
                        _step(chain, index, finding, passage.order, self.written),
                    )

    def _chain(self, setting: Setting, *, trusted: bool) -> dict[int, Finding]:
        walk = ChainWalk(self.examiner, self.vocabulary, setting, self.carried, trusted)
        try:
            findings = walk.run()
        except (InputError, Exhausted, NotShown, RecursionError):
            too_large = Finding(
                StepStatus.UNDECIDED, "the formula grew too deep or too large as it was worked on"
            )
            findings = dict.fromkeys(range(1, len(setting.chain.signs) + 1), too_large) | walk.findings
        self.written = {k: v for side in walk.sides if side.usual for k, v in side.usual.decimals.items()}
        if not setting.chain.is_condition:
            self.previous = walk.statement
            is_equation = all(f.formula is None or f.formula.op == "=" for f in findings.values())
            if setting.displayed or len(walk.sides) > 2:
                self.carried = [walk.head if is_equation else walk.sides[-1], walk.sides[-1]]
        return dict(sorted(findings.items()))


def _is_alternative(chain: Chain, chains: list[Chain]) -> bool:
    def subject(each: Chain) -> str:
        return spell(each.members[0].tokens).strip()

    others = (each for each in chains[1:] if each.lead.split()[:1] == ["or"])
    return any(subject(each) == subject(chains[0]) == subject(chain) for each in others)


def _is_worked(chain: Chain) -> bool:
    """Whether it looks like more than a definition or a bound."""
    equalities = sum(sign.kind == "=" for sign in chain.signs)
    return equalities > 1 or (
        equalities == 1 and any(token.text in "+-" for token in chain.members[0].tokens)
    )


def _step(
    chain: Chain, index: int, finding: Finding, derivation: int, decimals: dict[Term, fmpq]
) -> DocumentStep:
    tokens: list[Token] = chain.members[index].tokens or [chain.signs[index - 1].token]
    source = tokens[0].source
    own = [token for token in tokens if token.source is source and not token.is_space] or tokens[:1]
    start, end = min(token.start for token in own), max(token.end for token in own)
    line, end_line = source.line_of(start), source.line_of(max(start, end - 1))
    formula = finding.formula and as_written(finding.formula, decimals)
    return DocumentStep(
        path=source.path,
        cell=source.cell,
        line=line,
        column=start - source.start_of(line) + 1,
        end_line=end_line,
        end_column=end - source.start_of(end_line) + 1,
        status=finding.status,
        message=finding.message,
        reading=plain_text(formula) if formula else "",
        assumed=finding.assumed,
        provided=finding.provided,
        uses=finding.uses,
        counterexample=finding.counterexample,
        values=finding.values,
        repair=finding.repair,
        _source=tuple(map(source.line_text, range(line, min(end_line + 1, line + _SOURCE_LINES_KEPT)))),
        _formula=formula,
        _derivation=derivation,
    )
