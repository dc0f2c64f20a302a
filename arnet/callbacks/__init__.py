"""Callbacks and loggers for training and evaluation."""
