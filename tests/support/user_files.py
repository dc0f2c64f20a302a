"""Forgetting the files that a test imported as a user's own."""

import sys
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def forgetting_modules_in(folder):
    path = list(sys.path)
    try:
        yield
    finally:
        sys.path[:] = path
        for name, module in list(sys.modules.items()):
            if Path(getattr(module, "__dict__", {}).get("__file__") or "/").is_relative_to(folder):
                del sys.modules[name]
