"""Listing a source without packing it, for which empty files will do as videos."""

from pathlib import Path

import pytest

from arnet.core.errors import ArnetError, on_command_line
from arnet.data.sources.columns import ManifestOptions
from arnet.data.sources.formats import read_source


def lay_out(*videos, **files):
    """Make the folder `v`. The keys of `files` are paths in it too."""
    for name, text in (dict.fromkeys(videos, "") | files).items():
        Path("v", name).parent.mkdir(parents=True, exist_ok=True)
        Path("v", name).write_text(text)


def listing(source="v", annotations=None, format="auto", **columns):
    return read_source(Path(source), format, annotations and Path(annotations), 1, ManifestOptions(columns))


def placed(*arguments, **options):
    return {entry.name: (entry.split, *entry.labels) for entry in listing(*arguments, **options).entries}


def stop(*arguments, **options):
    """What the command line says of the source."""
    with on_command_line(), pytest.raises(ArnetError) as raised:
        listing(*arguments, **options)
    return str(raised.value)
