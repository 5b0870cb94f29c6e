"""Small helpers that are quick to import, so that `--help` can use them."""
