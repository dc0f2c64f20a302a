"""``arnet pack``."""

from collections.abc import Sequence

from arnet.commands.parsing import call_with_arguments
from arnet.data.pack.request import pack

_ALONE_MEANS = {
    "--flow": "tvl1",
    "--compressed": "true",
    "--detector": "detr",
    "--for_submission": "true",
    "--sound": "true",
}


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    words = list(arguments)
    for place, (word, following) in enumerate(zip(arguments, [*arguments[1:], "--"], strict=False)):
        if word in _ALONE_MEANS and following.startswith("--"):
            words[place] = f"{word}={_ALONE_MEANS[word]}"
    print(call_with_arguments(pack, "pack", words))
