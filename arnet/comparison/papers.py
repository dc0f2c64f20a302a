"""The papers' figures, read from each method's ``about.reported``.

A line there gives one or more benchmarks, each with its figure, and then their conditions in brackets. A variant's name
in backticks says that the line is about that variant.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from arnet.comparison.results import Result
from arnet.comparison.tables import Paper
from arnet.core import experiments

BENCHMARKS = {
    "ActivityNet 1.2": ("activitynet", 100),
    "ActivityNet 1.3": ("activitynet", 200),
    "Charades": ("charades", 157),
    "Diving48": ("diving48", 48),
    "EPIC-KITCHENS-55": ("epic55", None),
    "HMDB51": ("hmdb51", 51),
    "Jester": ("jester", 27),
    "Kinetics-400": ("kinetics400", 400),
    "Kinetics-600": ("kinetics600", 600),
    "Moments in Time": ("moments", None),
    "MSRAction3D": ("msr-action3d", 20),
    "NTU RGB+D 60 cross-subject": ("ntu60-xsub", 60),
    "NTU RGB+D 60 cross-view": ("ntu60-xview", 60),
    "NTU RGB+D 120 cross-subject": ("ntu120-xsub", 120),
    "NTU RGB+D 120 cross-setup": ("ntu120-xset", 120),
    "Something-Something v1": ("ssv1", 174),
    "Something-Something v2": ("ssv2", 174),
    "Sports-1M": ("sports1m", 487),
    "UCF101": ("ucf101", 101),
    "Weizmann": ("weizmann", None),
}
"""By title: the preset, and the number of classes where that is fixed."""
_FIGURE = re.compile(rf"({'|'.join(map(re.escape, BENCHMARKS))}) (\d+(?:\.\d+)?)%")
_SECOND_PROTOCOL = re.compile(r"(NTU RGB\+D \d+) cross-\w+ [\d.]+% and (?=cross-)")  # which shares the first's title


class Reported(NamedTuple):
    """A figure of a method's authors, as a fraction."""

    title: str
    value: float
    variant: str | None
    conditions: str


def reported(method: str) -> Iterator[Reported]:
    """All of a shipped method's."""
    for line in experiments.read("method", method)["about"]["reported"]:
        figures, _, conditions = line.partition(" (")
        figures = _SECOND_PROTOCOL.sub(r"\g<0>\1 ", figures)
        variant = re.search("`(.+?)`", conditions)
        for title, percent in _FIGURE.findall(figures):
            yield Reported(title, round(float(percent) / 100, 6), variant and variant[1], conditions.removesuffix(")"))


def reference_for(result: Result) -> Paper | None:
    """The paper's figure on the result's benchmark, for its variant if there is one, and how the result differs."""
    report = result.report
    if not report.benchmark or report.fusion or report.method not in experiments.names("method"):
        return None
    classes = sum(bool(row.get("videos")) for row in report.per_class)
    found = [each for each in reported(report.method) if BENCHMARKS[each.title][0] == report.benchmark]
    if report.benchmark == "activitynet":  # whose two releases share a preset
        found = [each for each in found if (BENCHMARKS[each.title][1] == 200) == (len(report.per_class) > 100)]
    if not found:
        return None
    figure = min(found, key=lambda each: (each.variant != report.variant, each.variant is not None))
    whole = BENCHMARKS[figure.title][1]
    differences = {
        f"is at {report.scale} scale": report.scale != "paper",
        f"is the {report.variant or 'default'} variant": report.variant != figure.variant,
        f"is the {report.stream} stream alone": report.stream,
        f"has {classes} of the {whole} classes": whole and 0 < classes < whole,
    }
    return Paper(
        value=figure.value,
        metric=result.main_metric,
        benchmark=figure.title,
        conditions=re.sub("`(.+?)`", r"the \1 variant", figure.conditions),
        differences=[text for text, holds in differences.items() if holds],
    )
