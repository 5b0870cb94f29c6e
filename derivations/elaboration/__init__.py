"""Turns what was written into a closed claim. Every guess about a name is made here, and is shown."""
