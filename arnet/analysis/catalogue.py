"""The methods that ship with arnet."""

from dataclasses import asdict, dataclass
from typing import Any

from arnet.core import experiments
from arnet.core.columns import aligned


@dataclass(frozen=True)
class Method:
    """What a method's file says about it.

    Args:
        slug: What `arnet.fit` takes as its method.
        name: The method's full name.
        paper: Its authors, year and title.
        family: Such as ``2d`` or ``classical``.
        input: What it reads, such as ``rgb`` or ``skeleton``.
        order_aware: Whether the order of the frames can change its answer.
        mechanism: How it works.
        network: What it is built on.
        reported: The paper's results.
        departures: Where arnet differs from the paper.
        variants: What each variant changes in these fields.
        experimental: Whether it is marked as experimental.
        survey_only: Whether it follows a survey's account, and not its own paper.
    """

    slug: str
    name: str
    paper: str
    family: str
    input: str
    order_aware: bool
    mechanism: str
    network: str
    reported: list[str]
    departures: list[str]
    variants: dict[str, dict[str, Any]]
    experimental: bool = False
    survey_only: bool = False


class Methods(list[Method]):
    """A list of methods. Printing it gives a table."""

    def to_json(self) -> list[dict[str, Any]]:
        return [asdict(method) for method in self]

    def __repr__(self) -> str:  # which a notebook shows
        header = ("slug", "family", "input", "sees order", "name", "variants")
        return "\n".join(aligned([header, *map(_row, self)]))


def methods() -> Methods:
    """List the methods.

    Returns:
        Each method's slug, paper, family, input and variants, in the order of the slugs.
    """
    return Methods(map(_read, experiments.names("method")))


def _read(slug: str) -> Method:
    content = experiments.read("method", slug)
    variants = {name: variant["about"] for name, variant in content.get("variants", {}).items()}
    return Method(slug=slug, variants=variants, **content["about"])


def _row(method: Method) -> tuple[str, ...]:
    name = method.name
    if method.experimental:
        name += " (experimental)"
    if method.survey_only:
        name += " (from a survey)"
    sees_order = "yes" if method.order_aware else "no"
    return method.slug, method.family, method.input, sees_order, name, " ".join(method.variants)
