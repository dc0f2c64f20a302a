"""Classes whose names hold a direction, and what they become in a mirror."""

import re
from collections.abc import Sequence

# Within words too, as in swipeleft: a class that is wrongly taken for a direction is only not mirrored.
_DIRECTION = re.compile(
    r"(?P<left>(?<!\bc)left)|(?P<right>(?<!\bup)(?<!\b[bfw])right(?! (out|away|after)\b))"
    r"|(?P<anticlockwise>(counter|anti) ?clock ?wise|\b[ac]cw\b)|(?P<clockwise>clock ?wise|\bcw\b)"
)
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_OPPOSITES = {"left": "right", "right": "left", "clockwise": "anticlockwise", "anticlockwise": "clockwise"}


def mirror_classes(classes: Sequence[str]) -> list[int | None]:
    """For each class, the place of the one that its mirror image shows; None if there is no such class."""
    words = [" ".join(re.findall(r"[^\W_]+", _HUMP.sub(" ", name).casefold())) for name in classes]
    as_named = [_DIRECTION.sub(lambda match: str(match.lastgroup), name).replace(" ", "") for name in words]
    mirrored = [_DIRECTION.sub(lambda match: _OPPOSITES[str(match.lastgroup)], name).replace(" ", "") for name in words]
    places: dict[str, int | None] = {}
    for place, name in enumerate(as_named):
        places[name] = None if name in places else place
    mirrors = [
        place if name == image else None for place, (name, image) in enumerate(zip(as_named, mirrored, strict=True))
    ]
    for place, (name, image) in enumerate(zip(as_named, mirrored, strict=True)):
        # Beside "step left out", "step right out" is a direction after all.
        if name != image and places[name] is not None and (twin := places.get(image)) is not None:
            mirrors[place] = twin
            mirrors[twin] = place
    return mirrors
