"""``arnet inspect``."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from arnet.core.errors import ArnetError
from arnet.core.parser import Parser
from arnet.data.store.dataset import Description, Split
from arnet.data.store.index import Record
from arnet.data.store.leaks import Finding, find_shared_footage, leaked_videos
from arnet.data.store.remote import root_at

_MOST_SIZES = 5


def run(arguments: Sequence[str]) -> None:
    """Run the command. Damage fails it, after the rest is shown."""
    parser = Parser(
        prog="arnet inspect", description="Count a dataset's classes, verify it, and find copies and leaks."
    )
    parser.add_argument("data", metavar="DATA", help="The folder that `arnet pack` or `arnet extract` wrote.")
    parser.add_argument("--json", action="store_true", help="Print only JSON.")
    chosen = parser.parse_args(arguments)
    root = root_at(chosen.data)
    description = Description.read(root)

    records, splits, damaged = {}, {}, list[str]()
    for name in description.splits:
        try:
            split = Split(root, name)
            damaged += split.verify()
            records[name] = split.records()
        except ArnetError as error:
            damaged += [str(error)] * (str(error) not in damaged)
        else:
            splits[name] = _figures(split, records[name])
    everything = [record for split_records in records.values() for record in split_records]
    # Features have no pictures to compare. They carry their videos' marks instead.
    findings = [] if description.features else find_shared_footage(everything, description.benchmark)
    if not description.features:  # an earlier release stored a count that knew fewer kinds of leak
        leaked = Counter(name for name, _ in leaked_videos(findings))
        for name, figures in splits.items():
            figures["leaked"] = leaked[name]
    kinds = {
        "leaks": [each for each in findings if each.leaked],
        "copies": [each for each in findings if not each.leaked],
        "label_conflicts": [each for each in findings if each.labels_differ],
    }
    if chosen.json:
        listed = {kind: None if description.features else [*map(_as_json, found)] for kind, found in kinds.items()}
        about: dict[str, Any] = {"benchmark": description.benchmark, "classes": description.classes}
        about |= {
            "packing": asdict(description.packing),
            "features": description.features and asdict(description.features),
        }
        print(json.dumps({**about, "splits": splits, **listed, "damaged": damaged}, indent=2))
    else:
        print(*_lines(description, splits, kinds), *([] if damaged else ["Every checksum is right."]), sep="\n")
    if damaged:
        raise ArnetError("\narnet: ".join(damaged))


def _figures(split: Split, records: list[Record]) -> dict[str, Any]:
    profiles, counts = [record.profile for record in records], split.class_counts
    seconds = [profile.seconds for profile in profiles]
    return {
        "videos": len(split),
        "skipped": split.summary.skipped,
        "leaked": split.summary.leaked,
        "silent": split.summary.silent,
        "bytes": sum(split.shard_sizes),
        "class_counts": {name: counts.get(name, 0) for name in split.description.classes},
        "seconds": {**_spread(seconds), "total": round(sum(seconds), 3)},
        "frames": _spread([profile.frames for profile in profiles]),
        "fps": _spread([profile.fps for profile in profiles]),
        "sizes": dict(
            Counter(f"{profile.width}x{profile.height}" for profile in profiles if profile.width).most_common()
        ),
    }


def _spread(values: Sequence[float]) -> dict[str, float]:
    return dict(zip(("min", "median", "max"), np.percentile(values, [0, 50, 100]).round(3).tolist(), strict=True))


def _as_json(finding: Finding) -> dict[str, Any]:
    videos = [{"video": each.name, "split": each.split, "labels": each.labels} for each in finding.records]
    return {"kind": finding.kind, "videos": videos}


def _contents(description: Description) -> Iterator[str]:
    """A line on what is stored, unless that is plain video."""
    packing = description.packing
    if features := description.features:
        sound = f", the last {features.audio} channels being sound" if features.audio else ""
        maker = f", from {features.extractor.get('checkpoint')}" if features.extractor else ""
        yield f"Stored: {features.width}x{features.grid}x{features.grid} features{sound}{maker}."
        return
    has = {
        f"{packing.content}, without loss": packing.modality != "video",
        "sound": packing.sound,
        f"{packing.flow} flow": packing.flow,
        "MPEG-4 for its motion vectors": packing.compressed,
        "annotated boxes": packing.boxes,
        f"boxes from {packing.detector}": packing.detector,
    }
    if any(has.values()):
        yield f"Stored: {', '.join(filter(has.get, has))}."


def _lines(description: Description, splits: dict[str, Any], kinds: dict[str, list[Finding]]) -> Iterator[str]:
    yield from _contents(description)
    for name, figures in splits.items():
        yield f"{name}: {figures['videos']} videos, {figures['skipped']} skipped, {figures['bytes'] / 1e6:.1f} MB"
        for key, of_features in {"seconds": "seconds", "frames": "steps", "fps": "rate"}.items():
            spread = ", ".join(f"{which} {value:.10g}" for which, value in figures[key].items())
            yield f"  {of_features if description.features else key:9}{spread}"
        if description.features:
            yield f"  {'leaked':9}{figures['leaked']}"
            continue
        sizes = [f"{size} ({count})" for size, count in figures["sizes"].items()]
        if sizes:
            yield f"  {'sizes':9}" + ", ".join(sizes[:_MOST_SIZES]) + (", ..." if sizes[_MOST_SIZES:] else "")
        if figures["silent"] is not None:
            yield f"  {'silent':9}{figures['silent']}"
    if description.classes:
        yield "\n" + "".join(f"{name:>11}" for name in splits) + "  class"
        for label in description.classes:
            yield "".join(f"{figures['class_counts'][label]:11}" for figures in splits.values()) + f"  {label}"
    titles = {
        "leaks": "Leaks across splits",
        "copies": "Other copies",
        "label_conflicts": "Copies with different labels",
    }
    yield ""
    for kind, found in () if description.features else kinds.items():
        yield f"{titles[kind]}: {len(found)}"
        yield from (f"  {finding}" for finding in found)
