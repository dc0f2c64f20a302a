"""``--frame_rate``: the rate of footage that holds no times, which is frames, arrays and raw streams."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from arnet.core.errors import ArnetError, option
from arnet.data.sources.listing import Listing
from arnet.data.sources.lossless.base import ArrayFootage
from arnet.data.store.dataset import Description, source_options
from arnet.data.store.index import Record
from arnet.data.video.footage import USUAL_FRAME_RATE, Footage


def check_frame_rate(frame_rate: float | None, name: str = "frame_rate") -> None:
    """Refuse a rate that no footage can have, which was given as the argument `name`."""
    if frame_rate is not None and not 0.001 <= frame_rate <= 10_000:
        raise ArnetError(f"{option(name)} must be from 0.001 to 10000, not {frame_rate:g}.")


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


def typed_rates(dataset: Description, records: Iterable[Record]) -> list[float]:
    """The values of ``--frame_rate`` at which some of these records were read, unless they would be without it."""
    flags = (source_options(words).get("frame_rate") for words in (dataset.source, *dataset.appended))
    rates = {float(flag) for flag in flags if flag}
    if dataset.packing.frame_rate == USUAL_FRAME_RATE:
        rates.discard(USUAL_FRAME_RATE)
    used = {record.profile.fps for record in records}
    return sorted(rate for rate in rates if any(math.isclose(rate, fps, rel_tol=1e-3) for fps in used))


def _is_frames(footage: Footage) -> bool:
    return isinstance(footage, ArrayFootage) or footage.is_folder
