"""Noticing times that were read in too small a unit."""

from collections.abc import Iterable
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.listing import Entry
from arnet.data.store.index import Profile

_NEARLY_ALL = 0.9


def refuse_still_spans(entries: Iterable[Entry], profiles: Iterable[Profile | None], source: Path) -> None:
    """Stop if nearly all spans hold one frame, as they do when seconds are taken for milliseconds.

    Args:
        entries: The samples.
        profiles: Each one's, unless it is unusable.
        source: What the message calls their source.
    """
    pairs = zip(entries, profiles, strict=True)
    lengths = {entry.name: profile.frames for entry, profile in pairs if entry.span and profile}
    stills = [name for name, frames in lengths.items() if frames == 1]
    if stills and len(stills) >= _NEARLY_ALL * len(lengths):
        raise ArnetError(
            f"{source}: {len(stills)} of {len(lengths)} spans are one frame long, such as {stills[0]}, so the times "
            "are probably in another unit: write it in their headings, as in start_s, start_min or start_frame."
        )
