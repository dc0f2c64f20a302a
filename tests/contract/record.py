"""Record the stored values again, after a change that is meant to alter them.

    python -m tests.contract.record configs runs public

Read the diff of `stored/` before you commit it: every line of it is a change that users will see.
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

from tests.contract import configs, public, runs

PARTS = {"configs": configs, "runs": runs, "public": public}


def main(names):
    if not names or set(names) - set(PARTS):
        raise SystemExit(f"Name one or more of: {', '.join(PARTS)}.")
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(runs.unpack(Path(scratch))):
        os.environ["XDG_CACHE_HOME"] = scratch  # so that no cached descriptor is used
        for name in names:
            PARTS[name].record()


if __name__ == "__main__":
    main(sys.argv[1:])
