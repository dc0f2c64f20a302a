"""Print pip constraints that hold each dependency at the oldest version that pyproject.toml allows."""

import re
import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
requirements = chain(project["dependencies"], *project["optional-dependencies"].values())
floors = (re.match(r"([\w-]+)(?:\[\w+\])?>=([\d.]+)", requirement) for requirement in requirements)
print("\n".join(sorted({f"{floor[1]}=={floor[2]}" for floor in floors if floor})))
