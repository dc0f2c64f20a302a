"""What an importer declares, and what it works with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.core.recording import Modality
from arnet.data.sources.benchmarks.annotations import ListFile, OfficialFiles
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.listing import Entry, Listing
from arnet.data.store.splits import UNLABELLED


@dataclass
class Source:
    """One import: the files that it reads, and the entries and notes that it has gathered.

    Args:
        videos: The folder of the videos.
        split: The number of the official split.
        lists: The lists of videos to read, with the training ones first.
        folder: Where they lie.
        neighbours: The official files that lie with them, whether or not they are to be read as lists.
        for_submission: Take only the test videos, and no labels.
        modality: What to take, if the user said.
        archive: The file that the user named, if it is one of the benchmark's `archives`.
    """

    videos: Path
    split: int
    lists: list[ListFile] = field(default_factory=list)
    folder: Path = Path()
    neighbours: list[Path] = field(default_factory=list)
    for_submission: bool = False
    modality: Modality | None = None
    archive: Path | None = None
    notes: list[str] = field(default_factory=list, init=False)
    withheld: bool = field(default=False, init=False)
    unlisted: Callable[[], list[str]] = field(default=list, init=False)
    """Gives the paths of the videos that no list has named, once the importer has read them all."""
    _entries: dict[str, Entry] = field(default_factory=dict, init=False)

    @property
    def entries(self) -> list[Entry]:
        """In the order in which they were added."""
        return list(self._entries.values())

    def beside(self, *names: str) -> Path | None:
        """The file with the first of these names that there is, in any letter case."""
        return next((path for name in names for path in self.neighbours if path.name.lower() == name.lower()), None)

    def need(self, *names: str) -> Path:
        """Like :meth:`beside`, for a class table without which the lists cannot be understood."""
        if path := self.beside(*names):
            return path
        raise ArnetError(f"{self.folder / names[0]} does not exist: put this class table beside the lists.")

    def add(self, where: str, entry: Entry, merge_labels: bool = False) -> None:
        """Take an entry. A row may be repeated, but not contradicted."""
        if self.for_submission:
            if entry.split != "test":
                return
            entry = replace(entry, labels=(), split=UNLABELLED)
        earlier = self._entries.setdefault(entry.name, entry)
        if earlier is entry:
            return
        if earlier.split != entry.split:
            raise ArnetError(f"{where}: {entry.name} is in both the {earlier.split} and the {entry.split} split.")
        if merge_labels:
            labels = tuple(dict.fromkeys(earlier.labels + entry.labels))
            self._entries[entry.name] = replace(earlier, labels=labels)
        elif earlier != entry:
            difference = "another label" if earlier.labels != entry.labels else "other footage"
            raise ArnetError(f"{where}: {entry.name} was listed before, with {difference}.")

    def note(self, sentence: str) -> None:
        """Tell the user something, once."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def note_order(self, classes: Classes) -> None:
        """Say so if a class table that the benchmark publishes was not found."""
        if not classes.has_table:
            self.note("There is no class table beside the lists, so the classes are those of the rows, sorted by name.")

    def note_withheld(self, file: ListFile) -> None:
        """Say that a test list is left out."""
        self.withheld = True
        self.note(f"The test videos of {file.path.name} are left out, because their labels are withheld.")


@dataclass(frozen=True)
class Benchmark:
    """An importer.

    Args:
        title: The benchmark's name in messages.
        read: Lists it.
        files: Its annotation files, unless the videos' names hold the labels.
        classes: How many it has, if all its versions agree.
        splits: How many official splits or folds it has.
        aliases: Other usual names, in lower case and without punctuation.
        takes_submissions: Whether its test videos can be listed without labels.
        modalities: What it can be packed as.
        archives: The extensions of a single file that it can be given, which holds all its samples or lists some.
    """

    title: str
    read: Callable[[Source], Listing]
    files: OfficialFiles | None = None
    classes: int | None = None
    splits: int = 1
    aliases: tuple[str, ...] = ()
    takes_submissions: bool = False
    modalities: tuple[Modality, ...] = ("video",)
    archives: tuple[str, ...] = ()
