"""The reader of plain text: Python's arithmetic and sympy's function names, parsed and never evaluated."""

from ..errors import InputError
from ..kernel import TRUE, Head, Term, call, mul, var
from . import build
from .code_names import library_call, library_constant, unqualified
from .limits import MAX_NAMES, TOO_MANY_NAMES, within_limits
from .names import CONSTANTS, DECLARATIONS, GREEK, KNOWN_FUNCTIONS, is_unknown_function
from .numerals import decimal
from .parser import CLOSERS, OR, POWER, POWERS, PRODUCT, SIGN
from .text_arrays import ARRAY_FORMS
from .text_forms import CODE_FORMS, FORMS, LOGICAL_FORMS
from .text_parser import TextParser, is_name, is_number

_BEFORE_BAR = {**POWERS, "*": PRODUCT, "@": PRODUCT, "/": PRODUCT, "**": POWER}
_ALL_POWERS = {**_BEFORE_BAR, "|": OR}
_MOMENTS = {"E": "expect", "Var": "variance", "Cov": "covariance"}
_NAMED_HEADS = {"Function": "(", "IndexedBase": "["}
NEVER_INDEXED = frozenset(
    (*CONSTANTS, *FORMS.keys() - {*DECLARATIONS}, *_MOMENTS, "P", *KNOWN_FUNCTIONS.keys() - GREEK)
)
_HINTS = {
    "|": "write an absolute value as abs(x)",
    ",": "give one formula, or join several with 'and'",
    "[": "group with round brackets",
    "{": "group with round brackets",
    "'": "write a derivative as diff(f, x) or f'(x)",
    "!": "write a double factorial as a Product, and a negation as 'not'",
    "%": "write a percentage as a decimal",
    "√": "write a root as sqrt(x)",
    "≈": "only exact relations can be checked",
}


def read_text(source: str) -> Term:
    return TextReader(source).read()


class TextReader(TextParser):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.powers = _ALL_POWERS
        self._variables: dict[str, Term] = {}
        self._shapes: dict[str, tuple[int, bool]] = {}  # arity, and whether it is indexed
        self._possible_factors: dict[str, int] = {}  # called names that may lack a `*`, and where

    def read(self) -> Term:
        term = super().read()
        for name, index in self._possible_factors.items():
            if name in self._variables:
                raise self.error(
                    f"{name} is used both as a variable and as a function; for a product write {name}*(...)",
                    index,
                )
        return term

    def hint(self) -> str | None:
        token, previous = self.peek(), self.tokens[self.at - 1]
        starts_operand = is_name(token) or is_number(token) or token == "("
        if starts_operand and previous in KNOWN_FUNCTIONS and previous not in GREEK:
            return f"write the argument in brackets, {previous}(x)"
        if starts_operand and (is_name(previous) or is_number(previous) or previous in (")", "]", "!")):
            return "write a product with *, as in 2*x"
        return _HINTS.get(token[:1])

    def operand(self) -> Term:
        start = self.at
        token = self.tokens[start]
        if token == "(":
            self.at += 1
            outer, self.powers = self.powers, _ALL_POWERS
            term = self.parse()
            self.expect(")")
            self.powers = outer
        elif token in ("-", "+"):
            self.at += 1
            term = self.expression(SIGN)
            return -term if token == "-" else term
        elif is_number(token):
            self.at += 1
            term = decimal(token)
        elif not is_name(token):
            raise self.unexpected("a number, a name or '('")
        elif self.tokens[start + 1] in ("(", "["):
            term = self._call()
        else:
            self.at += 1
            term = self._variables.get(token) or CONSTANTS.get(token) or self._new_variable(token)
        while self.tokens[self.at] == ".T" or (self.tokens[self.at] == "[" and self._may_be_indexed(term)):
            term = self._postfix(self.as_expression(term, start))
        if self.tokens[self.at] == "!":
            self.at += 1
            return call("factorial", self.as_expression(term, start))
        return term

    def _may_be_indexed(self, term: Term) -> bool:
        """A bracket after a number is likelier to be meant as a factor."""
        return self.tokens[self.at - 1] in (")", "]", ".T") and term.op != "num"

    def _postfix(self, term: Term) -> Term:
        if self.accept(".T"):
            return within_limits(Term("transpose", (term,)))
        self.expect("[")
        outer, self.powers = self.powers, _ALL_POWERS
        indices, self.powers = self.indices_of_entry(), outer
        self.expect("]")
        return within_limits(Term("entry", (term, *indices)))

    def infix(self, left: Term, power: int) -> Term:
        if power == PRODUCT:
            factors, product = [left], None
            while (op := self.tokens[self.at]) in ("*", "/", "@"):
                self.at += 1
                factor = self.expression(PRODUCT)
                if op == "*":
                    factors.append(factor)
                elif op == "@":
                    before = factors[0].args if factors == [product] else (mul(*factors),)
                    factors = [product := within_limits(Term("matmul", (*before, factor)))]
                else:
                    factors = [within_limits(Term("div", (mul(*factors), factor)))]
            return mul(*factors)
        if power == POWER:
            self.at += 1
            return Term("pow", (left, self.expression(SIGN)))
        return super().infix(left, power)

    def _new_variable(self, name: str) -> Term:
        if "." in name:
            return library_constant(name)
        if name.endswith("'"):
            raise InputError("a prime needs an argument, f'(x); call a second variable x_prime")
        if len(self._variables) >= MAX_NAMES:
            raise InputError(TOO_MANY_NAMES)
        return self._variables.setdefault(name, var(name))

    def _call(self) -> Term:
        start = self.at
        name, opener = self.tokens[start : start + 2]
        self.at += 2
        outer = self.powers, self.in_event
        self.powers, self.in_event = _ALL_POWERS, self.in_event and name in LOGICAL_FORMS
        if name == "P" or name in _MOMENTS:
            term = self._statistic(name, opener, start)
        elif ("." in name and name not in ARRAY_FORMS) or (opener == "(" and name in CODE_FORMS):
            with self.blaming(start):
                term = self._from_code(name, opener, start)
        elif opener == "(" and name in KNOWN_FUNCTIONS:
            args = self.expressions()
            self.expect(")")
            if name in GREEK and len(args) == 1:
                self._possible_factors.setdefault(name, start)
            with self.blaming(start):
                term = build.known_call(KNOWN_FUNCTIONS[name], name, args)
        elif opener == "(" and name in FORMS:
            term = FORMS[name](self)
            self.expect(")")
        elif opener == "(" and (form := ARRAY_FORMS.get(name)):
            self._possible_factors.setdefault(name, start)
            with self.blaming(start):
                term = form(self)
            self.expect(")")
        elif opener == "(" and name in _NAMED_HEADS:
            term = self._declared(_NAMED_HEADS[name])
        else:
            head = self._head(name, opener, start)
            term = self._application(
                head, self.indices_of_entry() if head.indexed else self.expressions(), start
            )
            self.expect(CLOSERS[opener])
        self.powers, self.in_event = outer
        return within_limits(term)

    def _from_code(self, written: str, opener: str, start: int) -> Term:
        name = unqualified(written) if "." in written else written
        if opener != "(" or (name not in CODE_FORMS and name not in KNOWN_FUNCTIONS):
            raise InputError(f"the function {written[:40]} is not known; write out its formula")
        self._possible_factors.setdefault(written, start)
        term = CODE_FORMS[name](self) if name in CODE_FORMS else library_call(written, self.positional())
        self.expect(")")
        return term

    def _statistic(self, name: str, opener: str, start: int) -> Term:
        self.powers = _BEFORE_BAR
        if name != "P":
            if opener == "(":
                self._possible_factors.setdefault(name, start)
            return self.moment(_MOMENTS[name], CLOSERS[opener])
        term = self.probability(CLOSERS[opener])
        event, given = term.args
        if event.op == "or" and given == TRUE and "|" in self.tokens[start : self.at]:
            raise self.error("in extra brackets, '|' is ambiguous; write P(A|B) or P(A or B)", start)
        return term

    def _declared(self, opener: str) -> Term:
        """`Function('loss')(x)` or `IndexedBase('E')[i]`, which take any name."""
        head = Head(self.string(), indexed=opener == "[")
        self.expect(")")
        self.expect(opener)
        term = build.application(head, self.expressions(), self._shapes)
        self.expect(CLOSERS[opener])
        return term

    def _head(self, written: str, opener: str, start: int) -> Head:
        name = written.rstrip("'")
        primes = len(written) - len(name)
        if opener == "[":
            if primes or name in NEVER_INDEXED:
                raise self.error(
                    f"{written} cannot be indexed; use round brackets, or * for a product", start
                )
            return Head(name, indexed=True)
        if primes and name in KNOWN_FUNCTIONS:
            raise self.error(f"write the derivative of a known function as diff({name}(x), x)", start)
        if not is_unknown_function(name):
            raise self.error(
                build.no_such_function(name, {*KNOWN_FUNCTIONS, *FORMS, *CODE_FORMS, *ARRAY_FORMS}).message,
                start,
            )
        self._possible_factors.setdefault(name, start)
        return Head(name, (primes,) if primes else ())

    def _application(self, head: Head, args: list[Term], start: int) -> Term:
        name = head.name
        if head.orders and len(args) > 1:
            raise self.error(f"a prime needs a function of one argument; write diff({name}(x, y), x)", start)
        if head.indexed and any(name in arg.free for arg in args):
            raise self.error(f"{name} stands in its own index; for a product write {name}*(...)", start)
        with self.blaming(start):
            return build.application(head, args, self._shapes)
