"""Held-out videos whose footage a network has met in another split, and copies whose labels disagree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from arnet.core.errors import listed
from arnet.data.store.copies import copy_groups
from arnet.data.store.index import Record
from arnet.data.store.recording_marks import Mark, recording_marks

_ORDER_OF_USE = {"train": 0, "val": 1, "test": 2}


@dataclass(frozen=True)
class Finding:
    """Videos that share the same bytes, the same pictures, a stretch of one source, a group value or a recording.

    Args:
        kind: What they share.
        records: The videos, in the order train, val, test.
        shared: The group value, or the name of the recording.
    """

    kind: Literal["identical", "re-encoded", "overlapping", "group", "recording"]
    records: list[Record]
    shared: str = ""

    @property
    def are_copies(self) -> bool:
        """Whether each shows all of the same footage."""
        return self.kind in ("identical", "re-encoded")

    @property
    def leaked(self) -> list[Record]:
        """The videos here whose footage is also in a split that is used before theirs."""
        used = [record for record in self.records if record.split in _ORDER_OF_USE]
        first = min((_ORDER_OF_USE[record.split] for record in used), default=0)
        return [record for record in used if _ORDER_OF_USE[record.split] > first]

    @property
    def labels_differ(self) -> bool:
        """Whether these are copies that cannot all be labelled right."""
        labels = {frozenset(record.labels) for record in self.records if record.split in _ORDER_OF_USE}
        return self.are_copies and len(labels) > 1

    def __str__(self) -> str:
        if self.shared:
            by_split = (list(records) for _, records in groupby(self.records, key=lambda record: record.split))
            parts = (f"{listed([each.name for each in records], 1)} ({records[0].split})" for records in by_split)
            return f"{self.kind} {self.shared}: {', '.join(parts)}"
        names = [f"{record.name} ({record.split})" for record in self.records[:4]]
        return f"{self.kind}: {' = '.join(names)}" + (f" and {len(self.records) - 4} more" if self.records[4:] else "")


def find_shared_footage(records: Sequence[Record], benchmark: str | None = None) -> list[Finding]:
    """Every set of copies, and every span, group or recording that is both held out and in an earlier split.

    A `benchmark` has its own rule for groups and recordings: NTU's cross-view split has every person on both sides.
    """
    findings = []
    for places in copy_groups([record.profile for record in records]):
        copies = sorted((records[place] for place in places), key=_by_use)
        identical = len({record.profile.source_sha256 for record in copies}) == 1
        findings.append(Finding("identical" if identical else "re-encoded", copies))
    known = leaked_videos(findings)
    findings += [Finding("overlapping", [a, b]) for a, b in _overlaps(records) if (b.split, b.name) not in known]
    if not benchmark:
        known = leaked_videos(findings)
        findings += [finding for finding in _marked_alike(records) if leaked_videos([finding]) - known]
    return sorted(findings, key=lambda finding: _by_use(finding.records[0]))


def leaked_videos(findings: Iterable[Finding]) -> set[tuple[str, str]]:
    """The split and name of each video that leaks."""
    return {(record.split, record.name) for finding in findings for record in finding.leaked}


def _marked_alike(records: Sequence[Record]) -> Iterator[Finding]:
    by_mark: dict[Mark, list[Record]] = defaultdict(list)
    for record, marks in zip(records, recording_marks(records), strict=True):
        for mark in marks if record.split in _ORDER_OF_USE else ():
            by_mark[mark].append(record)
    for mark, marked in by_mark.items():
        if mark.kind == "group":
            yield Finding("group", sorted(marked, key=_by_use), mark.text)
        elif len({record.profile.source_sha256 for record in marked}) > 1:  # spans of one file leak if they overlap
            yield Finding("recording", sorted(marked, key=_by_use), mark.text)


def _by_use(record: Record) -> tuple[int, str]:
    return _ORDER_OF_USE.get(record.split, len(_ORDER_OF_USE)), record.name


def _overlaps(records: Sequence[Record]) -> Iterator[tuple[Record, Record]]:
    """For each span that overlaps any in an earlier split: one of those, and itself."""
    by_source = defaultdict(list)
    for record in records:
        if record.split in _ORDER_OF_USE:
            by_source[record.profile.source_sha256].append(record)
    for spans in by_source.values():
        partners: dict[Record, Record] = {}
        playing: list[Record] = []
        for span in sorted(spans, key=lambda record: record.profile.start) if len(spans) > 1 else ():
            playing = [other for other in playing if other.profile.end >= span.profile.start]
            for other in (other for other in playing if other.split != span.split):
                earlier, later = sorted((other, span), key=_by_use)
                partners.setdefault(later, earlier)
            playing.append(span)
        yield from ((earlier, later) for later, earlier in partners.items())
