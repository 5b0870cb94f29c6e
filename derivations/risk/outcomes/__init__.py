"""Losses for a real outcome, and the functionals that they elicit."""
