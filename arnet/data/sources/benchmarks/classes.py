"""A benchmark's class names, from its table or from its rows."""

import re
from collections.abc import Iterable
from pathlib import Path

from arnet.core.errors import ArnetError, did_you_mean
from arnet.data.sources.benchmarks.tables import fold, lines, shown

_NO_NAME = re.compile(r"(?i)[\W\d_]*|#.*|nan|n/a|null|none|.*[\x00-\x1f\ud800-\udfff].*", re.DOTALL)


class Classes:
    """Class names in official order. Rows may spell one with another case or punctuation.

    Args:
        table: The class table. Without one, the rows define the classes.
        rows: The place, the number and the name of each of its classes.
    """

    def __init__(self, table: Path | None = None, rows: Iterable[tuple[str, int, str]] = ()) -> None:
        self._table = table
        self._numbered: dict[int, str] = {}
        self._spellings: dict[str, str] = {}
        for where, number, text in rows:
            name = _tidy(where, text)
            if self._numbered.setdefault(number, name) != name:
                raise ArnetError(f"{where}: the class number {number} is also that of '{self._numbered[number]}'.")
            self._spellings[name] = self._spellings[fold(name)] = name
            if list(self._numbered.values()).count(name) > 1:
                raise ArnetError(f"{where}: the class '{name}' is listed twice.")

    @classmethod
    def one_a_line(cls, table: Path | None) -> "Classes":
        """From a file of names, if there is one, numbered from 0."""
        rows = enumerate(lines(table)) if table else ()
        return cls(table, ((where, number, line.replace('"', "")) for number, (where, line) in rows))

    @property
    def names(self) -> list[str]:
        """In the order of their numbers, or sorted if there is no table."""
        if self._table is None:
            return sorted(set(self._spellings.values()))
        return [name for _, name in sorted(self._numbered.items())]

    @property
    def has_table(self) -> bool:
        """Whether the order is the official one."""
        return self._table is not None

    def __contains__(self, text: str) -> bool:
        return fold(text) in self._spellings

    def named(self, where: str, text: str) -> str:
        """The class that a row names."""
        if text not in self._spellings:
            name = _tidy(where, text)
            if self._table and name not in self:
                hint = did_you_mean(name, self.names)
                raise ArnetError(f"{where}: {shown(name)} is not a class in {self._table.name}.{hint}")
            self._spellings[text] = self._spellings.setdefault(fold(name), name)
        return self._spellings[text]

    def numbered(self, where: str, number: int) -> str:
        """The class that a row gives by number."""
        if number not in self._numbered:
            raise ArnetError(f"{where}: there is no class {number} in {self._table and self._table.name}.")
        return self._numbered[number]


def _tidy(where: str, text: str) -> str:
    name = " ".join(text.split())
    if _NO_NAME.fullmatch(name):
        raise ArnetError(f"{where}: {shown(name)} is not a class name.")
    return name
