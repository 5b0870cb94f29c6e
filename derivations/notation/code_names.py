"""Functions as numerical code spells them, in terms of the known ones."""

from collections.abc import Callable, Mapping, Sequence

from ..errors import InputError
from ..kernel import INFINITY, ONE, PI, ZERO, Term, call, exp, log, sqrt
from . import build
from .names import KNOWN_FUNCTIONS

# The number of arguments, and the meaning.
DERIVED: Mapping[str, tuple[int, Callable[..., Term]]] = {
    **dict.fromkeys(("relu", "ReLU"), (1, lambda u: call("max", u, ZERO))),
    "log1p": (1, lambda u: log(1 + u)),
    "expm1": (1, lambda u: exp(u) - 1),
    **dict.fromkeys(("logsigmoid", "log_sigmoid"), (1, lambda u: log(call("sigmoid", u)))),
    "logaddexp": (2, lambda a, b: log(exp(a) + exp(b))),
    "maximum": (2, lambda a, b: call("max", a, b)),
    "minimum": (2, lambda a, b: call("min", a, b)),
    "square": (1, lambda u: u**2),
    **dict.fromkeys(("power", "pow"), (2, lambda base, exponent: base**exponent)),
    "rsqrt": (1, lambda u: 1 / sqrt(u)),
    **dict.fromkeys(("absolute", "fabs"), (1, lambda u: call("abs", u))),
}
_LIBRARIES = frozenset(("np", "numpy", "math", "torch", "torch.special"))
# F is also the usual name of a score, and F.clamp(0, 1) a method of it. These take no such method's place.
_ACTIVATIONS = frozenset(("relu", "softplus", "logsigmoid", "sigmoid", "tanh"))
_FUNCTIONAL = frozenset(("F", "nn.functional", "torch.nn.functional"))
_CONSTANTS = {"pi": PI, "e": exp(ONE), "inf": INFINITY}
_REDUCTIONS = {
    **dict.fromkeys(("max", "amax"), "maximum(a, b)"),
    **dict.fromkeys(("min", "amin"), "minimum(a, b)"),
    **dict.fromkeys(("sum", "mean"), "the term for one example, or Sum(x[i], (i, 1, n))"),
    "prod": "Product(x[i], (i, 1, n))",
}


def derived_call(name: str, args: Sequence[Term]) -> Term:
    arity, meaning = DERIVED[name]
    if len(args) != arity:
        raise InputError(f"{name} takes {'one argument' if arity == 1 else 'two arguments'}, not {len(args)}")
    return meaning(*args)


def unqualified(dotted: str) -> str:
    """The name without its library, if that is one whose names are known."""
    library, _, name = dotted.rpartition(".")
    if library not in _LIBRARIES and not (library in _FUNCTIONAL and name in _ACTIVATIONS):
        raise InputError(
            f"{dotted[:40]} is not known; a dot may follow np, numpy, math or torch, and a method such as "
            "x.exp() is written exp(x)"
        )
    if name in _REDUCTIONS:
        raise InputError(f"{dotted} runs over the axes of an array; write {_REDUCTIONS[name]}")
    return name


def library_constant(dotted: str) -> Term:
    if (name := unqualified(dotted)) not in _CONSTANTS:
        raise InputError(f"{dotted[:40]} is not a known constant; a function needs its argument in brackets")
    return _CONSTANTS[name]


def library_call(dotted: str, args: Sequence[Term]) -> Term:
    """A known function. In a library, a further argument is an option, such as where to put the result."""
    name = unqualified(dotted)
    if len(args) != 1 and dotted != "math.log":
        raise InputError(f"{dotted} is read with one argument only")
    return build.known_call(KNOWN_FUNCTIONS[name], name, args)
