"""UCF101 (Soomro, Zamir and Shah, 2012), from its official ``ucfTrainTestlist`` folder."""

from pathlib import Path

from arnet.core.errors import ArnetError, did_you_mean
from arnet.data.sources.listing import Entry, Listing, read_text


def read_ucf101(videos: Path, annotations: Path, split: int) -> Listing:
    """List one of the three official splits. The classes are those that occur in it, in official order."""
    if split not in (1, 2, 3):
        raise ArnetError(f"UCF101 has the splits 1, 2 and 3, not {split}.")
    official = {cells[-1].lower(): cells[-1] for _, cells in _lines(annotations / "classInd.txt")}
    entries: dict[str, Entry] = {}
    for side in ("train", "test"):
        path = annotations / f"{side}list{split:02d}.txt"
        for number, cells in _lines(path):
            name = cells[0].replace("\\", "/")
            folder = name.partition("/")[0]
            if folder.lower() not in official:
                raise ArnetError(
                    f"{path}, line {number}: '{folder}' is not a class in classInd.txt."
                    + did_you_mean(folder, official.values())
                )
            entry = Entry(videos / name, name, (official[folder.lower()],), side)
            if entries.setdefault(name, entry) != entry:
                raise ArnetError(f"{path}, line {number}: {name} is in the training list too.")
    present = {entry.labels[0] for entry in entries.values()}
    classes = [name for name in official.values() if name in present]
    return Listing(list(entries.values()), classes, benchmark="ucf101")


def _lines(path: Path) -> list[tuple[int, list[str]]]:
    if not path.is_file():
        raise ArnetError(f"{path} does not exist: pass the ucfTrainTestlist folder as --annotations.")
    lines = [(number, line.split()) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]
    if not lines:
        raise ArnetError(f"{path} is empty.")
    return lines
