"""What the commands say of held-out videos that a checkpoint has already learned from."""

from collections.abc import Iterator, Sequence

from arnet.data.store.dataset import Split
from arnet.modules.leaks import Leaks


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
