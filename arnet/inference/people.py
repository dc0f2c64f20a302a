"""What ``predict`` says of a video, and of each person in it where the network scores people."""

from collections.abc import Iterator, Sequence
from typing import Any

from torch import Tensor

from arnet.core.labels import LabelSpace
from arnet.core.messages import printable
from arnet.metrics.evaluation import check_finite


def top_classes(probabilities: Tensor, labels: LabelSpace, count: int) -> list[dict[str, Any]]:
    """The best classes, each with a ``label`` and a ``score``."""
    check_finite(probabilities, "scores")
    ranked = probabilities.argsort(descending=True, stable=True)[:count].tolist()
    return [{"label": labels.classes[number], "score": float(probabilities[number])} for number in ranked]


def people_results(people: Sequence[tuple[Tensor, Tensor]], labels: LabelSpace, count: int) -> list[dict[str, Any]]:
    """Each person's ``box`` and ``predictions``."""
    return [
        {"box": [round(corner, 3) for corner in box.tolist()], "predictions": top_classes(probabilities, labels, count)}
        for box, probabilities in people
    ]


def result_lines(result: dict[str, Any]) -> Iterator[str]:
    """A video's classes, or each of its people's."""
    yield printable(result["video"])
    for scored in result.get("people", [result]):
        if "box" in scored:
            yield f" The person at {scored['box']}"
        yield from (f"  {each['score']:6.1%}  {printable(each['label'])}" for each in scored["predictions"])
    if result.get("people") == []:
        yield "  Nobody was found in its middle frame."
