"""Gathers the tokens of one formula, with its macros expanded."""

from __future__ import annotations

from ..sources import Token, lex_at
from .expander import Expander, Runaway

DISPLAYS = frozenset(
    name + star
    for name in (
        "equation", "align", "alignat", "flalign", "xalignat", "xxalignat", "gather", "multline",
        "eqnarray", "subeqnarray", "displaymath", "dmath", "IEEEeqnarray", "empheq", "math",
    )
    for star in ("", "*")
)  # fmt: skip
INLINE_CLOSERS = frozenset(("$", r"\)", r"\end{math}", "}"))
# The reader of formulas knows these, whatever a class does to their looks.
_LAYOUTS = DISPLAYS | {"aligned", "split", "gathered", "cases", "array", "matrix", "pmatrix", "bmatrix"}
# A formula that reaches one of these was left open.
_ONLY_IN_TEXT = frozenset((r"\[", r"\chapter", r"\section", r"\subsection", r"\item"))


def read_formula(expander: Expander, opener: Token, closer: str) -> list[Token] | None:
    """The tokens up to `closer`; or to the end if that is empty. None, with a warning, if it is not there."""
    scopes, conditions = expander.scopes, expander.conditions
    depth, doubt = len(scopes.groups), conditions.doubt
    conditions.in_formula, conditions.last_doubt = True, None
    scopes.begin("$", opener)
    try:
        tokens = _gather(expander, closer)
    except Runaway as runaway:
        raise runaway.error() from None
    finally:
        conditions.in_formula = False
        scopes.unwind(depth)
    if doubt := doubt or conditions.last_doubt:
        conditions.warn_of_doubt(doubt)
        return None
    if tokens is None:
        expander.warn(opener, f"no {closer} closes this formula, so it is not checked")
    return tokens


def _gather(expander: Expander, closer: str) -> list[Token] | None:
    stream = expander.stream
    found: list[Token] = []
    floor, braces, environments = len(stream.frames), 0, 0
    while token := expander.next(floor):
        text = expander.name_of(token)
        if text in (r"\begin", r"\end"):
            argument = stream.argument()
            name = "".join(each.text for each in expander.expanded(argument)).strip()
            edge = lex_at(f"{text}{{{name}}}", token)
            if name not in _LAYOUTS and expander.is_defined_environment(name):
                if text == r"\end":
                    expander.end_environment(name, token)
                else:
                    expander.scopes.begin(name, token)
                    stream.put_back([token.spelt(f"\\{name}")])
                continue
            if f"{text}{{{name}}}" == closer:
                return found
            environments += 1 if text == r"\begin" else -1
            if closer and (environments < 0 or (name in DISPLAYS and closer != "$$" and not braces)):
                stream.put_back(edge)
                return None
            found += edge
            continue
        if text == closer and (braces <= 0 or closer not in ("$", "}", r"\)")):
            return found
        if (
            text[0] == "\\"
            and closer.startswith(r"\end")
            and text == closer.replace("{", "").replace("}", "")
        ):
            return found  # as in \equation ... \endequation
        if closer == "$$" == text * 2 and braces <= 0 and stream.accept("$", past_spaces=False):
            return found
        if closer and (
            (text in _ONLY_IN_TEXT and not braces) or (closer in INLINE_CLOSERS and text.count("\n") > 1)
        ):
            stream.put_back([token])
            return None
        braces += (text == "{") - (text == "}")
        if text[0] not in "\\{}" or not expander.carry_out(token) or text in "{}":
            found.append(token if text == token.text else token.spelt(text))
    return None if closer else found
