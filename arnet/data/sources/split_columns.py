"""Finding and reading the column that holds a user's split, and refusing to pass over one that may."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from arnet.core.errors import ArnetError, listed, option
from arnet.data.sources.split_names import mentions, split_called, split_in, words_of

_TRUE = {"1", "true", "t", "yes", "y", "x", "wahr", "vrai", "verdadero", "vero", "ja", "oui", "sí"}
_FALSE = {"0", "false", "f", "no", "n", "falsch", "faux", "falso", "nein", "non"}
_LINKING_WORDS = {"in", "for", "use", "used", "as", "flag", "or", "vs", "type", "only"}
_SPLIT_HEADING = re.compile(r"\b((data)?(split|partition|subset)|(k|cv)?fold)s?(id)?\b|^cv$")
MEASURE = re.compile(r"\d*[.,:]\d*[1-9][\d.:]*")
_MAYBE_SPLIT_HEADING = re.compile(r"phase|usage|stage|mode|purpose|role|use|set\b|group|type")
_REMARK_HEADING = re.compile("note|comment|remark|descri|caption|title")
_MOST_VALUES = 25
"""A column with more different values holds no split, and no folds."""


class SplitColumn:
    """Reads a column of split names, or of yes and no under a heading such as ``is_test``.

    Args:
        title: Its heading.
        sample: Some of its cells.
        file_split: The split that its file's name gives, which a row that says no stays in.
    """

    def __init__(self, title: str, sample: Iterable[str] = (), file_split: str | None = None) -> None:
        self.title = title
        self._known: dict[str, str] = {}
        marked = _marked_split(title)
        cells = set(map(_plain, sample))
        if marked and not any(map(split_called, cells)):
            usual_rest = "holdout" if marked == "train" else "train"
            rest = file_split if file_split and file_split != marked else usual_rest
            # Where ticks mark some rows, the others are blank. Among zeros and ones, a blank is an oversight.
            negatives = _FALSE if cells & _FALSE else {*_FALSE, ""}
            self._known = dict.fromkeys(_TRUE, marked) | dict.fromkeys(negatives, rest)

    def split_of(self, cell: str) -> str | None:
        """The split that a cell gives, if any."""
        key = _plain(cell)
        if key not in self._known and (split := split_called(cell)):
            self._known[key] = split
        return self._known.get(key)

    def read(self, where: str, cell: str) -> str:
        """The split that a cell must give."""
        if split := self.split_of(cell):
            return split
        found = f"'{cell[:60]}'" if cell else "no split"
        wanted = "true or false" if "true" in self._known else "train, val or test"
        raise ArnetError(
            f"{where} has {found} in the column '{self.title}': write {wanted}, or pass "
            f"{option('split_column', 'none')}."
        )


def is_split_heading(title: str) -> bool:
    """Whether a heading promises a split whatever its cells are, as ``Train/Test``, ``is_valid`` and ``fold`` do."""
    splits, others = mentions(title)
    return bool(_SPLIT_HEADING.search(" ".join(words_of(title))) or (splits and set(others) <= _LINKING_WORDS))


def holds_split_names(cells: Sequence[str]) -> bool:
    """A column of `valid` alone is a status, and one with `train` alone and gaps holds remarks."""
    splits = {split_called(cell) for cell in set(cells) if cell}
    return "train" in splits and None not in splits and (all(cells) or len(splits) > 1)


def marks_a_split(title: str, cells: Sequence[str]) -> bool:
    """Whether yes and no under this heading divide the rows in two."""
    if not _marked_split(title):
        return False
    column = SplitColumn(title, cells)
    splits = {column.split_of(cell) for cell in set(cells)}
    return len(splits) == 2 and None not in splits


def has_another_meaning(title: str) -> bool:
    """``is_valid`` marks the validation rows for fastai, and the usable rows for many others.

    Likewise, ``training`` may say who had some, and ``evaluation`` who passed.
    """
    return bool(re.search("(?i)valid(?!ation)|^(training|evaluation)$", title))


class UnusedColumns:
    """Counts the values of the columns that are not read. It sees every row, as a split is often sorted."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, title: str, cell: str) -> None:
        """Count one cell."""
        counts = self._counts[title]
        if len(counts) <= _MOST_VALUES:
            counts[cell] += 1

    def refuse_splits(self, origin: str, file_split: str | None = None) -> None:
        """Stop if one may hold a split, whose held-out videos would otherwise be trained on."""
        suspects = [title for title, counts in self._counts.items() if _may_hold_split(title, counts, file_split)]
        if not suspects:
            return
        title = suspects[0]
        if len(suspects) > 1:
            names = listed([f"'{title}'" for title in suspects])
            problem = f"the columns {names}, which may hold a split: add a column 'split' of train, val and test"
        elif all(map(SplitColumn(title, self._counts[title]).split_of, self._counts[title])):
            problem = f"the column '{title}', which may hold a split: pass {option('split_column', title)}"
        else:
            problem = f"the column '{title}', which may hold a split: write train, val or test in each of its rows"
        raise ArnetError(f"{origin} has {problem}, or pass {option('split_column', 'none')}.")


def _plain(cell: str) -> str:
    """A spreadsheet may save 1 as 1.00 or 1.0E+00."""
    return re.sub(r"(?<=^[01])([.,]0+)?(e\+?0+)?$", "", unicodedata.normalize("NFKC", cell).lower())


def _marked_split(title: str) -> str | None:
    return split_in(title) if set(mentions(title).others) <= _LINKING_WORDS else None


def _may_hold_split(title: str, counts: Counter[str], file_split: str | None) -> bool:
    if len(counts) > _MOST_VALUES:
        return False
    if is_split_heading(title) and not _holds_something_else(title, counts):
        return len(counts) > 1 or any(split_called(cell) not in (None, file_split) for cell in counts)
    cells = [cell for cell in counts if cell]
    if _names_two_sides(cells):
        return True
    # Without a training side, `valid` is a status.
    named = [cell for cell in cells if split_called(cell) not in (None, file_split) and cell.lower() != "valid"]
    words = " ".join(words_of(title))
    if not named or _REMARK_HEADING.search(words):
        return False
    is_mostly_named = 2 * sum(counts[cell] for cell in named) > sum(counts[cell] for cell in cells)
    return is_mostly_named or bool(_MAYBE_SPLIT_HEADING.search(words))


def _holds_something_else(title: str, cells: Collection[str]) -> bool:
    """As ``split_time`` holds seconds, and ``test`` the names of clinical tests rather than yes and no."""
    values = set(map(_plain, cells)) - {""}
    if any(map(MEASURE.fullmatch, values)):
        return True
    is_worded = len(values) > 1 and values.isdisjoint(_TRUE | _FALSE) and not any(map(split_in, values))
    return bool(_marked_split(title)) and is_worded


def _names_two_sides(cells: Collection[str]) -> bool:
    """As ``Training`` and ``PublicTest`` do, or ``tr`` and ``te``. Longer cells are sentences."""
    splits = {split_in(cell) for cell in cells if len(words_of(cell)) <= 3} - {None}
    short = {cell.lower() for cell in cells} & {"tr", "va", "te", "ts"}
    return len(splits) > 1 or ("tr" in short and len(short) == len(cells) > 1)
