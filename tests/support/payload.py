"""A pickle that shows whether it was run."""

from pathlib import Path


class Payload:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)
