"""Floating-point values of a step in made-up worlds. They are not trusted, and choose what to ask."""
