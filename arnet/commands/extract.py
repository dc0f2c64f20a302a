"""``arnet extract``."""

from dataclasses import asdict
from functools import partial, wraps
from json import dumps
from typing import Any

from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.inference.extraction import extract
from arnet.inference.feature_dataset import FeatureDataset
from arnet.inference.feature_files import FeatureFile


@wraps(extract)
def _prepared(**arguments: Any) -> partial[Any]:
    """The call is left to `_show`, which prints each file as it is written."""
    return partial(extract, **arguments)


def _show(run: partial[Any], json: bool = False) -> None:
    files: list[FeatureFile] = []
    try:
        result = run(on_file=files.append if json else lambda file: print(file, flush=True))
    finally:
        if json and run.keywords.get("videos"):  # also before the error for an unusable video
            print(dumps(list(map(asdict, files)), indent=2, default=str))
    if isinstance(result, FeatureDataset):
        print_text_or_json(result, json)


command = Command(_prepared, show=_show, settings="checkpoint", python_only=("data", "on_file"), positional=("videos",))
