"""Losses, weights, minimisers and confirmation measures. The kernel checks all that is found here."""
