"""Losses for K classes, with one score for each."""
