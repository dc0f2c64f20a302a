"""What the commands say of held-out videos that a checkpoint has already learned from."""

from collections.abc import Iterator, Sequence
from typing import Any

from arnet.core.messages import say
from arnet.data.store.dataset import Split
from arnet.data.store.remote import Root
from arnet.modules import VideoModule
from arnet.modules.checkpoint import CheckpointMetadata
from arnet.modules.leaks import Leaks, held_out_and_seen, inheriting


def inherit_footage(module: VideoModule, start: CheckpointMetadata | None, source: str, root: Root) -> None:
    """Hand on what the checkpoint `source` has seen. Footage for pre-training easily has the test videos in it."""
    if start is None or module.origin is None:
        return
    module.origin = inheriting(module.origin, start, source)
    names = held_out_and_seen(start, root)
    if names:
        say(
            f"{source} was pre-trained on {len(names)} of the held-out videos, such as {min(names)}, "
            "so scores leave them out as leaks."
        )


def leak_names(leaks: Leaks, split: Split, positions: Sequence[int]) -> list[str] | None:
    """Those among the videos at `positions`. None only if there are none, and the check was not whole."""
    found = leaks.found
    names = sorted(split.video_names[position] for position in positions if found[position])
    return None if leaks.unchecked and not names else names


def leak_count(leaks: Leaks, positions: Sequence[int]) -> int | None:
    """A number only where all that the weights were trained on was compared."""
    return None if leaks.unchecked else int(leaks.found[positions].sum())


def leak_notes(leaks: Leaks, positions: Sequence[int]) -> Iterator[str]:
    """Sentences for the report on the videos at `positions`."""
    if not leaks.counted[positions].any():
        yield "Every one of these videos leaks, so there is no score: test on videos that the checkpoint has not seen."
    if learned := int(leaks.learned[positions].sum()):
        yield f"The weights were trained on {learned} of these videos, or on other clips of their recordings."
    if leaks.unchecked:
        yield f"{leaks.unchecked}, so leaks are not ruled out."


def leak_sections(report: dict[str, Any]) -> dict[str, dict[str, float]]:
    """The figures that a command prints beside a report's headline, by their title."""
    count = len(report["leaks"] or [])
    if report["with_leaks"]:
        return {f"With the {count} that leak, which flatter it": report["with_leaks"]["metrics"]}
    if count:
        return {f"Without the {count} that leak in the official split": report["without_leaks"]["metrics"]}
    return {}


def counted_videos(report: dict[str, Any]) -> str:
    """How many videos the headline is of."""
    videos = report["videos"]
    text = f"{videos['evaluated']} of {videos['expected']} {report['split']} videos"
    return f"{text}, less {len(report['leaks'])} that leak" if report["with_leaks"] else text
