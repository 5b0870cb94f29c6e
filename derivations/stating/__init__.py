"""Theorems as users state them, and the derivation of their results."""
