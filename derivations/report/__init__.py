"""Results as terminal text, LaTeX and HTML."""
