"""The steps of reading plain text that its forms share: names, strings and sets."""

from ..kernel import Term
from . import build
from .names import ARRAYS, CONSTANTS, KEYWORDS
from .parser import Parser
from .text_tokens import token_span, tokenize


def is_name(token: str) -> bool:
    return (token[:1].isalpha() or token[:1] == "_") and token not in KEYWORDS and token != "not in"


def is_number(token: str) -> bool:
    return "0" <= token[:1] <= "9" or (token[:1] == "." and token not in (".", ".T"))


class TextParser(Parser):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.tokens = tokenize(source)

    def span(self, index: int) -> tuple[int, int]:
        return token_span(self.source, index)

    def bound_name(self) -> str:
        start = self.at
        term = self.operand()
        if term.op != "var":
            raise self.error("expected the name of a variable", start)
        return str(term.data)

    def declared_name(self) -> str:
        """A bare name. It is not noted as a variable, since it may be that of a function."""
        name = self.peek()
        if name == "Symbol" and self.peek(1) == "(":
            return self.bound_name()
        if (
            not is_name(name)
            or name in CONSTANTS
            or name.endswith("'")
            or "." in name
            or self.peek(1) not in (",", ")", "")
        ):
            raise self.error("a declaration takes bare names, as in random(X) or convex(g)")
        self.at += 1
        return name

    def membership(self, element: Term) -> Term:
        start, word = self.at, self.peek()
        if word not in ARRAYS:
            return super().membership(element)
        self.at += 1
        sizes = []
        if self.accept("("):
            sizes = self.expressions()
            self.expect(")")
        if len(sizes) != ARRAYS.index(word) + 1:
            raise self.error("write the sizes as x in Vectors(n) or A in Matrices(m, n)", start)
        with self.blaming(start):
            return build.array(element, sizes)

    def positional(self) -> list[Term]:
        """The arguments of a function from a library."""
        args: list[Term] = []
        while not args or self.accept(","):
            if self.peek(1) == "=":
                raise self.error("an option is not read; write the formula that it stands for")
            args.append(self.expression())
        return args

    def string(self) -> str:
        token = self.peek()
        if len(token) < 3 or token[0] not in "'\"":
            raise self.unexpected("a string in quotes")
        self.at += 1
        return token[1:-1]
