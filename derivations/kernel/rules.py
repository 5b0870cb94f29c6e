"""The kernel's interface for the search: contexts to ask cheap questions of, and the rules that give facts.

Whatever a caller passes to a rule is a proposal, which the rule checks.
"""

from .arrays.abstraction import by_abstraction, paired
from .arrays.array_rules import (
    Bound,
    Inequality,
    by_definiteness,
    by_differentiating,
    by_entries,
    by_matrix_algebra,
    by_premise,
    by_quadratic_form,
)
from .arrays.gradients import differentiated
from .arrays.premises import Theory
from .arrays.words import Kind, Words
from .arrays.writing_out import Grid, Writer, as_term, entries_of, matrix_of
from .calculus_rules import by_divergence, by_resolving
from .context import Context, context_of
from .convexity import chord_inequality, chord_variables, convex
from .definedness import own_conditions
from .envelopes import convex_by_infimum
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
from .expected_minima import Elicited, elicited
from .extrema import Contender, Minimum, Shape, least, survey
from .facts import Tactic, need
from .families import Index, lies_in, uses, with_entries
from .family_minima import (
    Optimum,
    above_infimum,
    at_equal_levels,
    at_some_level,
    entry_by_entry,
    least_term,
    with_scores,
    with_value,
)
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
from .rankings import is_attained, is_bounded_below, may_reach, stays_below, stays_below_mean
from .reductions import Gauge, Lemma, Program, Reduction, Role, Separation, reduced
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
    "Bound",
    "Change",
    "Contender",
    "Context",
    "Elicited",
    "Evaluator",
    "Gauge",
    "Generator",
    "Grid",
    "Index",
    "Inequality",
    "Kind",
    "Lemma",
    "Minimum",
    "Normalizer",
    "Optimum",
    "Part",
    "Polynomial",
    "Program",
    "Ratio",
    "Reduction",
    "Role",
    "Separation",
    "Shape",
    "Sign",
    "Solution",
    "Tactic",
    "Theory",
    "Undefined",
    "Undetermined",
    "Unknown",
    "Value",
    "Words",
    "Writer",
    "above_infimum",
    "as_term",
    "assembled",
    "at_equal_levels",
    "at_some_level",
    "bounded_below",
    "by_abstraction",
    "by_additivity",
    "by_cases",
    "by_cauchy_schwarz",
    "by_definiteness",
    "by_differentiating",
    "by_divergence",
    "by_entries",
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
    "by_matrix_algebra",
    "by_monotonicity",
    "by_offset",
    "by_powers",
    "by_premise",
    "by_quadratic_form",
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
    "convex_by_infimum",
    "differentiated",
    "directly",
    "elicited",
    "end_value",
    "entries_of",
    "entry_by_entry",
    "exponentiated",
    "gap_of",
    "half_line",
    "has_minimizer",
    "increasing",
    "instance",
    "is_attained",
    "is_bounded_below",
    "least",
    "least_term",
    "lies_in",
    "matrix_of",
    "may_reach",
    "minimizers_lie",
    "mirrored",
    "need",
    "other_signs_do_worse",
    "own_conditions",
    "paired",
    "precision",
    "rearranged",
    "reduced",
    "reflected",
    "replay",
    "restated",
    "same_order",
    "separated",
    "smooth_on",
    "split",
    "stays_below",
    "stays_below_mean",
    "substituted",
    "survey",
    "termwise",
    "to_rational",
    "uses",
    "using",
    "with_entries",
    "with_equal",
    "with_instances",
    "with_scores",
    "with_value",
]
