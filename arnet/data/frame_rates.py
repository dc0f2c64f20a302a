"""``--frame_rate``: the rate of footage that holds no times, which is frames, arrays and raw streams."""

from collections import Counter
from dataclasses import replace

from arnet.core.errors import ArnetError
from arnet.data.footage import Footage
from arnet.data.lossless.base import ArrayFootage
from arnet.data.sources.listing import Listing


def check_frame_rate(frame_rate: float | None) -> None:
    """Refuse a flag that no footage can have."""
    if frame_rate is not None and not 0.001 <= frame_rate <= 10_000:
        raise ArnetError(f"--frame_rate must be from 0.001 to 10000, not {frame_rate:g}.")


def with_raw_rate(listing: Listing, frame_rate: float | None) -> Listing:
    """The listing, with any raw streams among its files read at this rate."""
    if frame_rate is None:
        return listing
    entries = [
        entry if _is_frames(entry.footage) else replace(entry, footage=replace(entry.footage, raw_rate=frame_rate))
        for entry in listing.entries
    ]
    return replace(listing, entries=entries)


def rate_of_frames(listing: Listing) -> float | None:
    """The commonest rate among a listing's folders of frames and arrays, if it has any."""
    rates = Counter(entry.footage.frame_rate for entry in listing.entries if _is_frames(entry.footage))
    return max(rates, key=rates.__getitem__, default=None)


def _is_frames(footage: Footage) -> bool:
    return isinstance(footage, ArrayFootage) or footage.is_folder
