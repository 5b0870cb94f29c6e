"""A symbolic derivation verifier."""
