"""Layers of settings become a resolved config, and that a module and a DataModule. It takes mappings, never argv."""
