"""The search for a proof of a step, over its readings and what may be put in or assumed."""
