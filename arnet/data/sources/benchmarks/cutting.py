"""Telling whole YouTube videos from clips that were already cut from them, when both are named by the id alone."""

import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import av

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.benchmark import Source
from arnet.data.video.container import UnusableVideoError, open_video
from arnet.data.video.footage import Footage, Span

_CUTTING_SLACK = 2.0
"""Seconds by which a clip that was cut without re-encoding can be too long."""
_ROUNDING = 0.5


def spans_to_cut(source: Source, clips: dict[str, tuple[Footage, Span]]) -> dict[str, Span]:
    """The span of each clip whose file is the whole video.

    A file's duration usually fits only one reading. Where it fits both, the file is taken to be of the same kind
    as all the others, and failing that, of the kind that fits better.

    Args:
        source: The import, which takes a note of what was decided.
        clips: By name, the file and the listed interval.
    """
    with ThreadPoolExecutor(8) as pool:
        measured = zip(clips, pool.map(duration_of, (footage for footage, _ in clips.values())), strict=True)
        # Packing will report the unreadable ones.
        durations = {name: duration for name, duration in measured if duration is not None}
    readings = {name: _readings(duration, clips[name][1]) for name, duration in durations.items()}
    certain = {kinds[0] for kinds in readings.values() if len(kinds) == 1}
    uses = Counter(footage for footage, _ in clips.values())
    spans = {}
    doubtful = 0
    for name, kinds in readings.items():
        (footage, span), duration = clips[name], durations[name]
        if len(kinds) == 2 and len(certain) == 1:
            kinds = list(certain)
        elif len(kinds) == 2:
            doubtful += span.start > 0
        if kinds[:1] != ["cut"]:
            # With no reading at all, the span lies past the end, and packing skips the video for that reason.
            spans[name] = Span(span.start, math.inf) if span.start < duration <= span.end else span
        elif uses[footage] > 1:
            raise ArnetError(f"{footage.path} is one clip, but several are listed for its id: name it {name}.")
    if durations:
        source.note(
            f"Of the files named by YouTube id alone, by their durations {len(durations) - len(spans)} are clips "
            f"and {len(spans)} are whole videos, which are cut to the listed times."
            + (f" The duration of {doubtful} of them would fit either." if doubtful else "")
        )
    return spans


def _readings(duration: float, span: Span) -> list[str]:
    """What a file of this duration can be, the likelier first."""
    length = span.end - span.start
    # A listed interval can run past the end of its video.
    fits = {"cut": duration <= length + _CUTTING_SLACK, "whole": duration > span.start + _ROUNDING}
    likelier_whole = duration > length + _ROUNDING and duration >= span.end - _ROUNDING
    return [kind for kind in (("whole", "cut") if likelier_whole else ("cut", "whole")) if fits[kind]]


def duration_of(footage: Footage) -> float | None:
    """In seconds, as its header states; None for unusable footage."""
    try:
        if footage.path.is_dir():
            return len(footage.images()) / footage.frame_rate
        with footage.open() as file, open_video(file) as (container, stream):
            if stream.duration and stream.time_base:
                return float(stream.duration * stream.time_base)
            if container.duration:
                return container.duration / av.time_base
            frames = sum(packet.size > 0 for packet in container.demux(stream))
            return frames / float(stream.guessed_rate or footage.frame_rate)
    except UnusableVideoError:
        return None
