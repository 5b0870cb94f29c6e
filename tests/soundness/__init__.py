"""Generated claims, and an independent oracle to hold their verdicts against."""
