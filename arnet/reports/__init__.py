"""The results of an evaluation, written and read, and their HTML page."""
