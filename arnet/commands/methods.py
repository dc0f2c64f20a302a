"""``arnet methods``."""

import json
from collections.abc import Sequence

from arnet.core import experiments
from arnet.core.parser import Parser


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    parser = Parser(prog="arnet methods", description="List the methods that `arnet fit --method` takes.")
    parser.add_argument("--json", action="store_true", help="Print JSON.")
    as_json = parser.parse_args(arguments).json

    methods = [{"slug": slug, **experiments.read("method", slug)["about"]} for slug in experiments.names("method")]
    if as_json:
        print(json.dumps(methods, indent=2))
        return
    rows = [("slug", "family", "input", "sees order", "name")]
    for method in methods:
        sees_order = "yes" if method["order_aware"] else "no"
        rows.append((method["slug"], method["family"], method["input"], sees_order, method["name"]))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
