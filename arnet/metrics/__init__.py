"""Scores for each video, and the figures computed from them."""
