"""The kernel's interface for the search: contexts to ask cheap questions of, and the rules that give facts.

Whatever a caller passes to a rule is a proposal, which the rule checks.
"""

from .calculus_rules import by_divergence, by_resolving
from .context import Context, context_of
from .convexity import chord_inequality, chord_variables, convex
from .definedness import own_conditions
from .evaluation import (
    NEGATIVE,
    NIL,
    POSITIVE,
    Evaluator,
    Undefined,
    Unknown,
    Value,
    constant_value,
    precision,
    to_rational,
)
from .expansions import Undetermined
from .extrema import Contender, Minimum, Shape, least, survey
from .facts import Tactic, need
from .identities import by_identity
from .increasing import increasing, same_order
from .integral_rules import Change, by_additivity, by_linearity, by_substitution
from .intervals import end_value, smooth_on, split
from .logic_rules import (
    by_cases,
    by_evaluation,
    by_generalizing,
    by_integrability,
    by_logarithms,
    by_logic,
    by_offset,
    by_powers,
    by_remainders,
    by_sine,
    by_summands,
    directly,
    exponentiated,
    rearranged,
    using,
    with_instances,
)
from .mean_value import by_intervals, by_monotonicity, gap_of
from .normal_form import Normalizer
from .propositions import RELATION_OF, Sign
from .reflection import half_line, mirrored, reflected
from .replay import replay
from .ring import HIGHEST_DEGREE, Generator, Polynomial, Ratio
from .solutions import (
    Part,
    Solution,
    assembled,
    bounded_below,
    has_minimizer,
    instance,
    minimizers_lie,
    other_signs_do_worse,
    restated,
    substituted,
)
from .sum_rules import (
    by_cauchy_schwarz,
    by_equals,
    by_induction,
    by_reindexing,
    by_splitting_ranges,
    by_swapping,
    by_swapping_triangle,
    by_terms,
    termwise,
    with_equal,
)
from .sums_products import separated

__all__ = [
    "HIGHEST_DEGREE",
    "NEGATIVE",
    "NIL",
    "POSITIVE",
    "RELATION_OF",
    "Change",
    "Contender",
    "Context",
    "Evaluator",
    "Generator",
    "Minimum",
    "Normalizer",
    "Part",
    "Polynomial",
    "Ratio",
    "Shape",
    "Sign",
    "Solution",
    "Tactic",
    "Undefined",
    "Undetermined",
    "Unknown",
    "Value",
    "assembled",
    "bounded_below",
    "by_additivity",
    "by_cases",
    "by_cauchy_schwarz",
    "by_divergence",
    "by_equals",
    "by_evaluation",
    "by_generalizing",
    "by_identity",
    "by_induction",
    "by_integrability",
    "by_intervals",
    "by_linearity",
    "by_logarithms",
    "by_logic",
    "by_monotonicity",
    "by_offset",
    "by_powers",
    "by_reindexing",
    "by_remainders",
    "by_resolving",
    "by_sine",
    "by_splitting_ranges",
    "by_substitution",
    "by_summands",
    "by_swapping",
    "by_swapping_triangle",
    "by_terms",
    "chord_inequality",
    "chord_variables",
    "constant_value",
    "context_of",
    "convex",
    "directly",
    "end_value",
    "exponentiated",
    "gap_of",
    "half_line",
    "has_minimizer",
    "increasing",
    "instance",
    "least",
    "minimizers_lie",
    "mirrored",
    "need",
    "other_signs_do_worse",
    "own_conditions",
    "precision",
    "rearranged",
    "reflected",
    "replay",
    "restated",
    "same_order",
    "separated",
    "smooth_on",
    "split",
    "substituted",
    "survey",
    "termwise",
    "to_rational",
    "using",
    "with_equal",
    "with_instances",
]
