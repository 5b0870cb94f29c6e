"""What the paper claims of a measure m(a, b, c, d), in the counts of H&E, ~H&E, H&~E and ~H&~E."""

from ..stating.theorem import Line

_TABLE = "P(H & E), P(~H & E), P(H & ~E), P(~H & ~E)"
_NEGATED = "P(~H & E), P(H & E), P(~H & ~E), P(H & ~E)"
POSITIVE_TABLE = [f"{cell} > 0" for cell in _TABLE.split(", ")]
POSITIVE_COUNTS = [f"{count} > 0" for count in "abcd"]


def claims_about(m: str, definition: str) -> list[Line]:
    signs = " and ".join(f"(P(H|E) {op} P(H) => {m}({_TABLE}) {op} 0)" for op in "><=")
    here = f"{m}(a, b, c, d)"
    more = f"{m}(a + k, b, c, d) >= {here} and {m}(a, b, c, d + k) >= {here}"
    less = f"{m}(a, b + k, c, d) <= {here} and {m}(a, b, c + k, d) <= {here}"
    return [
        Line(
            f"{m}({_TABLE}) = {definition}", "The measure, in the cells of the table", assume=POSITIVE_TABLE
        ),
        Line(signs, "Condition (6)", assume=POSITIVE_TABLE),
        Line(f"{m}({_TABLE}) = -{m}({_NEGATED})", "Hypothesis symmetry", assume=POSITIVE_TABLE),
        Line(more, "Property M: agreeing cases do not lower it", assume=[*POSITIVE_COUNTS, "k > 0"]),
        Line(less, "Property M: the other cases do not raise it", assume=[*POSITIVE_COUNTS, "k > 0"]),
    ]
