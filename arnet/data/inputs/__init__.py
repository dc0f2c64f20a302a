"""The things that a network can read from a sample."""
