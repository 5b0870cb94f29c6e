"""From a formula's tokens to chains of relations, and from each member of a chain to its readings."""
