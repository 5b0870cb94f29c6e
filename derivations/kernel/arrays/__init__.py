"""Vectors and matrices of any size. The scalar rules refuse them; `array_rules` reduces them to scalars."""
