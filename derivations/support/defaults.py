"""Default limits for one claim, in a module that is quick to import."""

DEFAULT_BUDGET = 1_000_000
DEFAULT_SECONDS = 20.0
