"""Terms as plain text that reads back with the same meaning, here and, for expressions, in sympy."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto

from ..kernel import FUNCTIONS, TRUE, Term, branches, moment_parts, num, range_of, var
from .names import (
    ARRAYS,
    FUNCTION_DECLARATIONS,
    GREEK,
    KNOWN_FUNCTIONS,
    is_probability_name,
    is_spellable,
    is_unknown_function,
)
from .printer import Level, Printed, Printer, product
from .shapes import as_derivatives, as_entry, as_membership, is_chain, repeated_derivative, rows_of, times
from .text_reader import NEVER_INDEXED

# sympy's `cbrt` and `root` are complex for a negative argument, and its `log` takes the base.
_CALLS = {"cbrt": "real_root({}, 3)", "root": "real_root({})", "logb": "log({})"}
_MOMENTS = {"expect": "E[{}]", "variance": "Var({})", "covariance": "Cov({})"}
_ARRAY_CALLS = {"inverse": "inv", "trace": "tr", "identity": "eye"}
_SIDES = {0: "", 1: ", '+'", -1: ", '-'"}


class _Style(Enum):
    """How formulas are written."""

    PROSE = auto()  # 0 < x < 1 and y = 1
    PYTHON = auto()  # (0 < x) & (x < 1) & Eq(y, 1), as sympy needs it in a Piecewise
    EVENT = auto()  # ~H & y=1


def to_text(term: Term) -> str:
    return _TextPrinter(term).text(term)


class _TextPrinter(Printer):
    style = _Style.PROSE

    @contextmanager
    def styled(self, style: _Style) -> Iterator[None]:
        outer, self.style = self.style, style
        yield
        self.style = outer

    def bracket(self, text: str) -> str:
        return f"({text})"

    def call(self, name: str, *args: Term) -> Printed:
        return Printed(f"{name}({self.joined(', ', args)})")

    def name(self, name: str) -> str:
        return name if is_spellable(name) or is_probability_name(name) else f"Symbol({name!r})"

    def print_label(self, label: str) -> Printed:
        return Printed(label)

    def print_num(self, term: Term) -> Printed:
        text = str(term.data)  # FLINT prints any number of digits
        return Printed(text) if text.isdigit() else product(text)

    def print_var(self, term: Term) -> Printed:
        return Printed(self.name(term.data))

    def print_pi(self, term: Term) -> Printed:
        return Printed(term.op)

    print_oo = print_pi

    def print_true(self, term: Term) -> Printed:
        return Printed(term.op.capitalize())

    print_false = print_true

    def print_mul(self, term: Term) -> Printed:
        first = self.text(term.args[0], Level.SIGNED)
        is_number = term.args[0].op == "num" and len(term.args) == 2
        others = (
            self.text(arg, Level.POWER if "matmul" in arg.ops and not is_number else Level.PRODUCT)
            for arg in term.args[1:]
        )
        return product("*".join((first, *others)))

    def print_div(self, term: Term) -> Printed:
        return product(f"{self.text(term.args[0], Level.SIGNED)}/{self.text(term.args[1], Level.POWER)}")

    def print_pow(self, term: Term) -> Printed:
        base, exponent = term.args
        return Printed(f"{self.text(base, Level.ATOM)}**{self.text(exponent, Level.POWER)}", Level.POWER)

    def print_call(self, term: Term) -> Printed:
        function, args = FUNCTIONS[term.data], self.joined(", ", term.args)
        if function.name in _CALLS:
            return Printed(_CALLS[function.name].format(args))
        name = function.sympy or function.name
        if name in GREEK and name in self.variables:
            name = next((alias for alias in function.aliases if alias not in self.variables), name)
        return Printed(f"{name}({args})")

    def print_apply(self, term: Term) -> Printed:
        head = term.data
        plain = is_unknown_function(head.name) and head.name not in self.variables
        if any(head.orders) and (len(term.args) > 1 or head.indexed or not plain):
            return self.show(as_derivatives(term))
        if head.indexed:
            plain = is_spellable(head.name) and head.name not in NEVER_INDEXED and head.name not in term.free
            base = head.name if plain else f"IndexedBase({head.name!r})"
            return Printed(f"{base}[{self.joined(', ', term.args)}]")
        return self.call(
            head.name + "'" * sum(head.orders) if plain else f"Function({head.name!r})", *term.args
        )

    def print_matmul(self, term: Term) -> Printed:
        if entry := as_entry(term):
            return self.show(entry)
        return product(
            f"{self.text(term.args[0], Level.SIGNED)} @ {self.joined(' @ ', term.args[1:], Level.POWER)}"
        )

    def print_transpose(self, term: Term) -> Printed:
        operand = term.args[0]
        return Printed(
            f"{self.bracket(self.text(operand)) if operand.op == 'num' else self.text(operand, Level.ATOM)}.T"
        )

    def print_entry(self, term: Term) -> Printed:
        return Printed(f"{self.text(term.args[0], Level.ATOM)}[{self.joined(', ', term.args[1:])}]")

    def print_inverse(self, term: Term) -> Printed:
        return self.call(_ARRAY_CALLS.get(term.op, term.op), *term.args)

    print_det = print_trace = print_diag = print_identity = print_ones = print_inner = print_inverse

    def print_norm(self, term: Term) -> Printed:
        return self.call("norm", *term.args, *([num(int(term.data))] if term.data in ("1", "2") else []))

    def print_matrix(self, term: Term) -> Printed:
        return Printed("Matrix([[" + "], [".join(self.joined(", ", row) for row in rows_of(term)) + "]])")

    def print_definite(self, term: Term) -> Printed:
        return self.call("positive_definite" if term.data else "positive_semidefinite", *term.args)

    def print_gradient(self, term: Term) -> Printed:
        word = "grad" if term.op == "gradient" else term.op
        return self.at_point(self.call(word, term.args[0], var(term.data)).text, term)

    print_hessian = print_gradient

    def print_cases(self, term: Term) -> Printed:
        if not term.args:
            return Printed("undefined")
        with self.styled(_Style.PYTHON):
            pieces = [f"({self.text(value)}, {self.text(condition)})" for value, condition in branches(term)]
        return Printed(f"Piecewise({', '.join(pieces)})")

    def at_point(self, text: str, binder: Term) -> Printed:
        point = binder.args[1]
        if var(binder.data) in (point, *point.args[: point.op == "array"]):
            return Printed(text)
        return Printed(f"Subs({text}, {self.name(binder.data)}, {self.text(point)})")

    def print_diff(self, term: Term) -> Printed:
        body, order = repeated_derivative(term)
        count = f", {order}" if order > 1 else ""
        return self.at_point(f"diff({self.text(body)}, {self.name(term.data)}{count})", term)

    def print_partial(self, term: Term) -> Printed:
        body, order = repeated_derivative(term)
        return self.call("diff", body, term.args[1], *([num(order)] if order > 1 else []))

    def print_antiderivative(self, term: Term) -> Printed:
        return self.at_point(f"Integral({self.text(term.args[0])}, {self.name(term.data)})", term)

    def print_integral(self, term: Term) -> Printed:
        body, bounds = self.text(term.args[0]), self.joined(", ", term.args[1:])
        return Printed(f"{term.op.capitalize()}({body}, ({self.name(term.data)}, {bounds}))")

    print_sum = print_product = print_integral

    def print_limit(self, term: Term) -> Printed:
        body, point, side = term.args
        suffix = _SIDES[int(side.data.p)]
        return Printed(f"limit({self.text(body)}, {self.name(term.data)}, {self.text(point)}{suffix})")

    def print_prob(self, term: Term) -> Printed:
        with self.styled(_Style.EVENT):
            return Printed(f"P({self.joined('|', term.args[:1] if term.args[1] == TRUE else term.args)})")

    def print_expect(self, term: Term) -> Printed:
        operands, given = moment_parts(term)
        inside = self.joined(", ", operands)
        if given != TRUE:
            with self.styled(_Style.EVENT):
                inside += f"|{self.text(given)}"
        return Printed(_MOMENTS["covariance" if term.data else term.op].format(inside))

    print_variance = print_covariance = print_expect

    def print_chain(self, links: tuple[Term, ...]) -> Printed:
        if self.style is _Style.PYTHON and links[0].op in ("=", "!="):
            return self.call("Eq" if links[0].op == "=" else "Ne", *links[0].args)
        parts = [self.text(links[0].args[0])]
        for link in links:
            # Without spaces, != could be a factorial.
            tight = self.style is _Style.EVENT and link.op != "!="
            parts += [link.op if tight else f" {link.op} ", self.text(link.args[1])]
        return Printed("".join(parts), Level.RELATION)

    def print_and(self, term: Term) -> Printed:
        if self.style is _Style.PYTHON:
            return Printed(self.joined(" & ", term.args, Level.ATOM), Level.AND)
        if is_chain(term):
            return self.print_chain(term.args)
        word = " & " if self.style is _Style.EVENT else " and "
        return Printed(self.joined(word, term.args, Level.AND), Level.AND)

    def print_or(self, term: Term) -> Printed:
        if self.style is _Style.PYTHON:
            return Printed(self.joined(" | ", term.args, Level.ATOM), Level.OR)
        if membership := as_membership(term):
            element, members = membership
            return Printed(f"{self.text(element)} in {{{self.joined(', ', members)}}}", Level.RELATION)
        # Brackets around `and` are not needed, but they help a reader.
        options = [self.text(arg, Level.OR if arg.op == "or" else Level.NOT) for arg in term.args]
        return Printed(" or ".join(options), Level.OR)

    def print_not(self, term: Term) -> Printed:
        (operand,) = term.args
        if operand.op == "integer" and self.style is not _Style.PYTHON:
            return Printed(f"{self.text(operand.args[0])} not in Integers", Level.RELATION)
        word = "not " if self.style is _Style.PROSE else "~"
        return Printed(word + self.text(operand, Level.ATOM), Level.NOT)

    def print_implies(self, term: Term) -> Printed:
        if self.style is _Style.PYTHON:
            return self.call("Implies" if term.op == "implies" else "Equivalent", *term.args)
        arrow = " => " if term.op == "implies" else " <=> "
        return Printed(self.joined(arrow, term.args, Level.OR), Level.IMPLICATION)

    print_iff = print_implies

    def print_integer(self, term: Term) -> Printed:
        element = self.text(term.args[0])
        if self.style is _Style.PYTHON:
            return Printed(f"Contains({element}, Integers)")
        return Printed(f"{element} in Integers", Level.RELATION)

    def print_exists(self, term: Term) -> Printed:
        return Printed(f"{self.text(term.args[0])} exists", Level.RELATION)

    def print_differentiable(self, term: Term) -> Printed:
        name, order = term.data
        point = self.joined(", ", term.args)
        point = point if len(term.args) == 1 else self.bracket(point)
        return Printed(f"{name} is {times(order)}differentiable at {point}", Level.RELATION)

    def print_forall(self, term: Term) -> Printed:
        body, over = term.args[0], self.name(term.data)
        if bounds := range_of(term):
            body, over = body.args[1], f"({over}, {self.joined(', ', bounds)})"
        with self.styled(_Style.PROSE):
            return Printed(f"ForAll({self.text(body)}, {over})")

    def print_declare(self, term: Term) -> Printed:
        if term.data == "array":
            name, *sizes = term.args
            return Printed(
                f"{self.text(name)} in {self.call(ARRAYS[len(sizes) - 1], *sizes).text}", Level.RELATION
            )
        known = KNOWN_FUNCTIONS if term.data in FUNCTION_DECLARATIONS else ()
        names = [f"Symbol({arg.data!r})" if arg.data in known else self.text(arg) for arg in term.args]
        return Printed(f"{term.data}({', '.join(names)})")

    def search_space(self, term: Term) -> str:
        objective, domain = term.args[:2]
        restriction = "" if domain == TRUE else f" with {self.text(domain, Level.NOT)}"
        return f"{self.text(objective)} over {self.name(term.data)}{restriction}"

    def print_argmin(self, term: Term) -> Printed:
        space, minimizers = self.search_space(term), term.args[2]
        if minimizers.op == "false":
            return Printed(f"there is no minimum of {space}", Level.SENTENCE)
        if minimizers == TRUE:
            return Printed(f"the minimum of {space} is attained everywhere", Level.SENTENCE)
        return Printed(
            f"the minimum of {space} is attained exactly where {self.text(minimizers)}", Level.SENTENCE
        )

    def print_infimum(self, term: Term) -> Printed:
        value, attained = term.args[2:]
        ending = "attained" if attained == TRUE else "not attained"
        return Printed(
            f"the infimum of {self.search_space(term)} is {self.text(value)}, {ending}", Level.SENTENCE
        )
