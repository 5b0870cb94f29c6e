"""Terms as LaTeX that compiles with amsmath and amssymb, and reads back with the same meaning."""

import re

from ...errors import InputError
from ...kernel import (
    CALCULUS_OPS,
    FUNCTIONS,
    TRUE,
    Head,
    Term,
    branches,
    matrices,
    moment_parts,
    range_of,
    var,
)
from ..names import FUNCTION_DECLARATIONS, is_probability_name
from ..printer import Level, Printed, Printer
from ..shapes import (
    as_derivatives,
    as_entry,
    as_indicator,
    as_membership,
    is_chain,
    repeated_derivative,
    rows_of,
    times,
    variable_names,
)
from ..text_reader import read_text
from .functions import LETTER_FUNCTIONS, is_arbitrary
from .names import INCREMENTS
from .scripts import EULER
from .spelling import decorated, verbatim

_RELATIONS = {"!=": r"\neq", "<=": r"\leq", ">=": r"\geq"}
_SIDES = {0: "", 1: "^{+}", -1: "^{-}"}
_TALL = re.compile(r"\\(?:frac|binom|sum|prod|int|lim|begin|left\b(?!\|))")
_ARRAY_CALLS = {"det": r"\det", "trace": r"\operatorname{tr}", "diag": r"\operatorname{diag}"}
_PLACEHOLDER = re.compile(r"#(\d)")
_INDEX_BINDERS = frozenset(("sum", "product", "limit", "forall"))


def to_latex(term: Term) -> str:
    return LatexPrinter(term).text(term)


def _fence(opener: str, text: str, closer: str) -> str:
    return rf"\left{opener}{text}\right{closer}" if _TALL.search(text) else f"{opener}{text}{closer}"


def _is_lone(term: Term) -> bool:
    return term.op == "var" or (term.op == "num" and str(term.data).isdigit())


def _looks_like_a_matrix(term: Term) -> bool:
    """The reader refuses bare bars around a matrix, so a wrong guess changes no meaning."""
    if term.op in ("var", "apply"):
        return matrices.name_of(term)[0].isupper()
    return bool(term.args) and _looks_like_a_matrix(term.args[-1 if term.op in ("mul", "matmul") else 0])


class LatexPrinter(Printer):
    in_event = False
    in_subscript = False

    def __init__(self, root: Term) -> None:
        super().__init__(root)
        self.bound: set[str] = set()
        self.indices: set[str] = set()
        # The names that the reader will recognise as indexed, or as functions, from how they are used.
        self.indexed: set[str] = set()
        self.functions: set[str] = set()
        self.survey(root, frozenset(), set())
        self.index_is_also_free = not self.indices.isdisjoint(root.free)

    def survey(self, term: Term, bound: frozenset[str], seen: set[tuple[Term, frozenset[str]]]) -> None:
        if (term, bound) in seen:
            return
        seen.add((term, bound))
        if term.op == "apply" and any(term.data.orders):
            self.bound.update(variable_names(as_derivatives(term)) if len(term.args) > 1 else ())
        if term.op == "apply" and not any(term.data.orders):
            if not term.data.indexed and (len(term.args) > 1 or _is_lone(term.args[0])):
                self.functions.add(term.data.name)
            elif term.data.indexed and any(
                arg.free & bound or (arg.op == "add" and arg.free) for arg in term.args
            ):
                self.indexed.add(term.data.name)
        if (term.op, term.data) == ("declare", "array"):
            self.indexed.add(matrices.name_of(term.args[0]))
        shown = (term.data,) if term.op == "named" and isinstance(term.data, Term) else term.args
        for position, arg in enumerate(shown):
            binds = position == 0 and term.op in _INDEX_BINDERS
            self.survey(arg, bound | {term.data} if binds else bound, seen)
        if term.op in CALCULUS_OPS or term.op == "forall":
            self.bound.add(term.data)
        if term.op in _INDEX_BINDERS:
            self.indices.add(term.data)

    def bracket(self, text: str) -> str:
        return _fence("(", text, ")")

    def summand(self, term: Term) -> str:
        printed = self.show(term)
        if printed.level < Level.SUM or (printed.is_open and self.index_is_also_free):
            return self.bracket(printed.text)
        return printed.text

    def name(self, name: str) -> str:
        return decorated(name, bound=self.bound, indexed=self.indexed) or verbatim(name)

    def print_label(self, label: str) -> Printed:
        if is_probability_name(label):
            try:
                return self.show(read_text(label))
            except InputError:
                pass
        text = self.name(label)
        return Printed(text, Level.POWER if text.endswith("^{*}") else Level.ATOM)

    def print_var(self, term: Term) -> Printed:
        return self.print_label(term.data)

    def print_num(self, term: Term) -> Printed:
        size, sign = abs(term.data), "-" if term.data < 0 else ""
        if size.q == 1:
            return Printed(f"{sign}{size}", Level.SIGNED if sign else Level.ATOM)
        return Printed(rf"{sign}\frac{{{size.p}}}{{{size.q}}}", Level.SIGNED if sign else Level.PRODUCT)

    def print_pi(self, term: Term) -> Printed:
        return Printed(r"\pi")

    def print_oo(self, term: Term) -> Printed:
        return Printed(r"\infty")

    def print_true(self, term: Term) -> Printed:
        return Printed(rf"\text{{{term.op}}}")

    print_false = print_true

    def print_mul(self, term: Term) -> Printed:
        parts: list[str] = []
        is_open = False
        for position, factor in enumerate(term.args):
            text, level, is_open = self.show(factor)
            if level < (Level.PRODUCT if position else Level.SIGNED) or (
                is_open and position < len(term.args) - 1
            ):
                text, is_open = self.bracket(text), False
            parts += [r"\cdot", text] if parts and self.needs_dot(parts[-1], text) else [text]
        return Printed(" ".join(parts), Level.SIGNED if parts[0].startswith("-") else Level.PRODUCT, is_open)

    def needs_dot(self, left: str, right: str) -> bool:
        """Whether two factors side by side would be read as something else than their product."""
        last = left.rpartition(" ")[2].lstrip("-")
        if self.in_subscript or right[0].isdigit() or last in INCREMENTS:
            return True
        is_beside_a_word = last.startswith(r"\mathit{") or (
            right.startswith(r"\mathit{") and not last.isdigit()
        )
        if is_beside_a_word and not last.endswith(")"):
            return True
        if right.startswith(("(", r"\left(")):
            return not (last.isdigit() or last.endswith(")"))
        return last.isdigit() and right.startswith(r"\frac")

    def print_div(self, term: Term) -> Printed:
        return Printed(rf"\frac{{{self.text(term.args[0])}}}{{{self.text(term.args[1])}}}", Level.PRODUCT)

    def print_pow(self, term: Term) -> Printed:
        exponent = self.text(term.args[1])
        if exponent == "T":  # not a transpose
            exponent = verbatim(exponent)
        return self.superscripted(term.args[0], exponent)

    def print_call(self, term: Term) -> Printed:
        if term == EULER:
            return Printed("e")
        function = FUNCTIONS[term.data]
        latex = function.latex
        if "#" not in latex:
            if latex in LETTER_FUNCTIONS and latex[1:] in self.variables:
                latex = rf"\operatorname{{{function.name}}}"
            return Printed(latex + self.bracket(self.joined(", ", term.args)), Level.POWER)

        def fill(match: re.Match[str]) -> str:
            text = self.text(term.args[int(match[1]) - 1], Level.SENTENCE if match.start() else Level.ATOM)
            # TeX ends an optional argument at the first ].
            return f"{{{text}}}" if latex[match.start() - 1] == "[" and "]" in text else text

        return Printed(
            _PLACEHOLDER.sub(fill, latex), Level.ATOM if latex.startswith(r"\left") else Level.POWER
        )

    def print_apply(self, term: Term) -> Printed:
        head = term.data
        if any(head.orders) and (len(term.args) > 1 or head.indexed):
            return self.show(as_derivatives(term))
        if head.indexed:
            return self.subscripted(head.name, term.args)
        name, order = self.name(head.name), sum(head.orders)
        if order:
            name = (verbatim(head.name) if "^" in name else name) + "'" * order
        is_evident = (order or head.name in self.functions) and head.name not in self.variables
        if not (is_evident and is_arbitrary(head.name, len(term.args))):
            name = rf"\mathop{{{name}}}"
        return Printed(name + self.bracket(self.joined(", ", term.args)))

    def subscripted(self, name: str, indices: tuple[Term, ...]) -> Printed:
        stem = self.name(name)
        if name not in self.indexed or "_" in stem or "^" in stem.removesuffix("^{*}") or name == "delta":
            stem = verbatim(name)
        outer, self.in_subscript = self.in_subscript, True
        subscript = self.joined(",", indices)
        self.in_subscript = outer
        return Printed(f"{stem}_{{{subscript}}}")

    def print_matmul(self, term: Term) -> Printed:
        entry = as_entry(term)
        return self.show(entry) if entry else self.print_mul(term)

    def superscripted(self, term: Term, script: str) -> Printed:
        base = self.text(term, Level.ATOM)
        return Printed(f"{self.bracket(base) if '^{*}_' in base else base}^{{{script}}}", Level.POWER)

    def print_transpose(self, term: Term) -> Printed:
        (operand,) = term.args
        if operand.op == "inverse":
            return self.superscripted(operand.args[0], r"-\top")
        return self.superscripted(operand, r"\top")

    def print_inverse(self, term: Term) -> Printed:
        return self.superscripted(term.args[0], "-1")

    def print_entry(self, term: Term) -> Printed:
        matrix, *indices = term.args
        carrier = matrix.args[0] if matrix.op == "array" else matrix
        if carrier.op == "var":
            return self.subscripted(carrier.data, tuple(indices))
        return Printed(f"{self.bracket(self.text(matrix))}_{{{self.joined(',', indices)}}}")

    def print_det(self, term: Term) -> Printed:
        return Printed(_ARRAY_CALLS[term.op] + self.bracket(self.text(term.args[0])), Level.POWER)

    print_trace = print_diag = print_det

    def print_identity(self, term: Term) -> Printed:
        symbol = r"\mathbf{1}" if term.op == "ones" else "I"
        return Printed(f"{symbol}_{{{self.text(term.args[0])}}}" if term.args else symbol)

    print_ones = print_identity

    def print_norm(self, term: Term) -> Printed:
        order = "F" if term.data is None and _looks_like_a_matrix(term.args[0]) else term.data
        bars = _fence(r"\|", self.text(term.args[0]), r"\|")
        return Printed(bars if order in (None, "any") else f"{bars}_{{{order}}}")

    def print_inner(self, term: Term) -> Printed:
        return Printed(_fence(r"\langle ", self.joined(", ", term.args), r"\rangle"))

    def print_matrix(self, term: Term) -> Printed:
        body = r" \\ ".join(self.joined(" & ", row) for row in rows_of(term))
        return Printed(rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")

    def print_definite(self, term: Term) -> Printed:
        return Printed(rf"{self.text(term.args[0])} \succ{'' if term.data else 'eq'} 0", Level.RELATION)

    def print_gradient(self, term: Term) -> Printed:
        (body, point), nabla = term.args, r"\nabla" if term.op == "gradient" else r"\nabla^{2}"
        if body.op == "apply" and body.args == (var(term.data),) and body.data == Head(body.data.name):
            return Printed(f"{nabla} {self.name(body.data.name)}{self.bracket(self.text(point))}")
        return self.at_point(self.differentiated(f"{nabla}_{{{self.name(term.data)}}}", body), term)

    print_hessian = print_gradient

    def print_cases(self, term: Term) -> Printed:
        if not term.args:
            return Printed(r"\text{undefined}")
        if condition := as_indicator(term):
            # amssymb has no blackboard digits.
            return Printed(rf"\mathbf{{1}}_{{\{{{self.text(condition)}\}}}}", Level.POWER)
        rows = [
            rf"{self.text(value)} & \text{{if }} {self.text(condition)}"
            for value, condition in branches(term)
        ]
        if term.args[-1] == TRUE:
            rows[-1] = rf"{self.text(term.args[-2])} & \text{{otherwise}}"
        body = r" \\ ".join(rows)
        return Printed(rf"\begin{{cases}} {body} \end{{cases}}", Level.PRODUCT, is_open=True)

    def operator(self, symbol: str, body: Term, level: Level = Level.PRODUCT) -> Printed:
        return Printed(f"{symbol} {self.text(body, level)}", Level.PRODUCT, is_open=True)

    def differential(self) -> str:
        return r"\mathrm{d}" if "d" in self.variables else "d"

    def at_point(self, printed: Printed, binder: Term) -> Printed:
        point = binder.args[1]
        if var(binder.data) in (point, *point.args[: point.op == "array"]):
            return printed
        place = f"{self.name(binder.data)} = {self.text(point)}"
        return Printed(rf"\left.{printed.text}\right|_{{{place}}}", Level.PRODUCT)

    def print_diff(self, term: Term) -> Printed:
        body, order = repeated_derivative(term)
        sign = r"\partial " if body.free - {term.data} else self.differential()
        name, power = self.name(term.data), f"^{{{order}}}" if order > 1 else ""
        if power and "^" in name:
            name = verbatim(term.data)
        symbol = rf"\frac{{{sign.strip()}{power}}}{{{sign}{name}{power}}}"
        return self.at_point(self.differentiated(symbol, body), term)

    def print_partial(self, term: Term) -> Printed:
        body, order = repeated_derivative(term)
        power = f"^{{{order}}}" if order > 1 else ""
        return self.differentiated(
            rf"\frac{{\partial{power}}}{{\partial {self.text(term.args[1])}{power}}}", body
        )

    def differentiated(self, symbol: str, body: Term) -> Printed:
        is_name = body.op == "var" or (body.op == "apply" and body.data.indexed)
        operand = self.bracket(self.text(body)) if is_name else self.text(body, Level.POWER)
        return Printed(f"{symbol} {operand}", Level.PRODUCT, is_open=True)

    def integral(self, symbol: str, term: Term) -> Printed:
        body = self.text(term.args[0], Level.SIGNED)
        text = rf"{symbol} {body} \, {self.differential()}{self.name(term.data)}"
        return Printed(text, Level.PRODUCT, is_open=True)

    def print_antiderivative(self, term: Term) -> Printed:
        return self.at_point(self.integral(r"\int", term), term)

    def print_integral(self, term: Term) -> Printed:
        return self.integral(rf"\int_{{{self.text(term.args[1])}}}^{{{self.text(term.args[2])}}}", term)

    def print_sum(self, term: Term) -> Printed:
        body, lower, upper = term.args
        bounds = f"_{{{self.name(term.data)}={self.text(lower)}}}^{{{self.text(upper)}}}"
        if term.op == "sum":
            return self.operator(rf"\sum{bounds}", body)
        return self.operator(rf"\prod{bounds}", body, Level.PRODUCT if body.op == "div" else Level.POWER)

    print_product = print_sum

    def print_limit(self, term: Term) -> Printed:
        body, point, side = term.args
        suffix = _SIDES[int(side.data.p)]
        target = self.text(point, Level.ATOM if suffix else Level.SENTENCE)
        return self.operator(rf"\lim_{{{self.name(term.data)} \to {target}{suffix}}}", body)

    def print_prob(self, term: Term) -> Printed:
        outer, self.in_event = self.in_event, True
        events = self.joined(r" \mid ", term.args[:1] if term.args[1] == TRUE else term.args)
        self.in_event = outer
        return Printed("P" + self.bracket(events))

    def inside_moment(self, term: Term) -> str:
        operands, given = moment_parts(term)
        text = self.joined(", ", operands)
        if given == TRUE:
            return text
        outer, self.in_event = self.in_event, True
        events = self.joined(", ", given.args if given.op == "and" and not is_chain(given) else (given,))
        self.in_event = outer
        return rf"{text} \mid {events}"

    def print_expect(self, term: Term) -> Printed:
        return Printed(r"\mathbb{E}" + _fence("[", self.inside_moment(term), "]"), Level.POWER)

    def print_variance(self, term: Term) -> Printed:
        name = "Var" if term.op == "variance" and not term.data else "Cov"
        return Printed(rf"\operatorname{{{name}}}{self.bracket(self.inside_moment(term))}", Level.POWER)

    print_covariance = print_variance

    def print_chain(self, links: tuple[Term, ...]) -> Printed:
        parts = [self.text(links[0].args[0])]
        for link in links:
            parts += [_RELATIONS.get(link.op, link.op), self.text(link.args[1])]
        return Printed(" ".join(parts), Level.RELATION)

    def print_and(self, term: Term) -> Printed:
        if is_chain(term):
            return self.print_chain(term.args)
        return Printed(
            self.joined(r" \cap " if self.in_event else r" \land ", term.args, Level.AND), Level.AND
        )

    def print_or(self, term: Term) -> Printed:
        if membership := as_membership(term):
            members = _fence(r"\{", self.joined(", ", membership[1]), r"\}")
            return Printed(rf"{self.text(membership[0])} \in {members}", Level.RELATION)
        options = [self.text(arg, Level.OR if arg.op == "or" else Level.NOT) for arg in term.args]
        return Printed((r" \cup " if self.in_event else r" \lor ").join(options), Level.OR)

    def print_not(self, term: Term) -> Printed:
        (operand,) = term.args
        if operand.op == "integer":
            return Printed(rf"{self.text(operand.args[0])} \notin \mathbb{{Z}}", Level.RELATION)
        return Printed(rf"\neg {self.text(operand, Level.ATOM)}", Level.NOT)

    def print_implies(self, term: Term) -> Printed:
        return Printed(self.joined(f" \\{term.op} ", term.args, Level.OR), Level.IMPLICATION)

    print_iff = print_implies

    def print_integer(self, term: Term) -> Printed:
        return Printed(rf"{self.text(term.args[0])} \in \mathbb{{Z}}", Level.RELATION)

    def print_exists(self, term: Term) -> Printed:
        return Printed(rf"{self.text(term.args[0])} \text{{ exists}}", Level.RELATION)

    def print_differentiable(self, term: Term) -> Printed:
        name, order = term.data
        point = self.joined(", ", term.args)
        point = point if len(term.args) == 1 else self.bracket(point)
        return Printed(
            rf"{self.name(name)} \text{{ is {times(order)}differentiable at }} {point}", Level.RELATION
        )

    def print_forall(self, term: Term) -> Printed:
        body, over = term.args[0], self.name(term.data)
        if bounds := range_of(term):
            body, over = (
                body.args[1],
                rf"{over} \in " + _fence(r"\{", self.joined(r", \dots, ", bounds), r"\}"),
            )
        return Printed(rf"\forall {over} \colon {self.text(body)}", Level.SENTENCE)

    def print_declare(self, term: Term) -> Printed:
        if term.data == "array":
            sizes = self.joined(
                r" \times ", term.args[1:], Level.PRODUCT if len(term.args) > 2 else Level.SUM
            )
            return Printed(rf"{self.text(term.args[0])} \in \mathbb{{R}}^{{{sizes}}}", Level.RELATION)
        known = LETTER_FUNCTIONS if term.data in FUNCTION_DECLARATIONS else ()
        names = [verbatim(arg.data) if self.text(arg) in known else self.text(arg) for arg in term.args]
        if term.data == "independent" and len(names) == 2:
            return Printed(r" \perp ".join(names), Level.RELATION)
        verb = "is" if len(names) == 1 else "are"
        return Printed(rf"{', '.join(names)} \text{{ {verb} {term.data}}}", Level.RELATION)

    def optimum(self, command: str, term: Term) -> str:
        objective, domain = term.args[:2]
        restriction = "" if domain == TRUE else rf" \colon {self.text(domain)}"
        return f"{command}_{{{self.name(term.data)}{restriction}}} {self.text(objective, Level.SIGNED)}"

    def print_argmin(self, term: Term) -> Printed:
        described = _fence(r"\{", rf"{self.name(term.data)} \colon {self.text(term.args[2])}", r"\}")
        minimizers = r"\emptyset" if term.args[2].op == "false" else described
        command = r"\operatorname*{arg\,min}"
        return Printed(f"{self.optimum(command, term)} = {minimizers}", Level.RELATION)

    def print_infimum(self, term: Term) -> Printed:
        value, attained = term.args[2:]
        infimum = self.optimum(r"\inf", term)
        ending = "attained" if attained == TRUE else "not attained"
        return Printed(rf"{infimum} = {self.text(value)} \text{{, {ending}}}", Level.SENTENCE)
