"""A run: its folder, starting weights, teachers, leaks and resuming, and scoring its checkpoint."""
