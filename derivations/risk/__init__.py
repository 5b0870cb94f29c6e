"""Losses, weights, minimisers and confirmation measures. Nothing here is trusted: the kernel checks it all."""
