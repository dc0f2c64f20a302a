"""From a name or a path to a converted checkpoint."""

from pathlib import Path

from arnet.core.errors import ArnetError, first_line, unknown
from arnet.published import catalogue, huggingface, pytorchvideo, torchvision, tsm
from arnet.published.checkpoint import Published
from arnet.published.fetching import HUGGING_FACE, HUGGING_FACE_WEIGHTS, fetch
from arnet.published.files import read_foreign_weights

_CONVERTERS = (torchvision.convert, pytorchvideo.convert, huggingface.convert, tsm.convert)


def open_published(source: str) -> Published | None:
    """Fetch and convert a checkpoint, which is recognised by its tensors' names and shapes.

    Args:
        source: A name in the catalogue, ``hf://OWNER/REPOSITORY``, a file, or a Hugging Face folder.

    Returns:
        None for arnet's own checkpoints, and for a file that is missing or unreadable, which their reader reports.
    """
    url = None if Path(source).exists() else _url_of(source)
    path = fetch(source, url, _scores_kinetics) if url else Path(source)
    file = next((path / name for name in HUGGING_FACE_WEIGHTS if (path / name).is_file()), path)
    weights = read_foreign_weights(file) if file.is_file() else None
    if weights is None:
        if file.is_dir() and (file / "config.json").is_file():
            raise ArnetError(f"The checkpoint {source} has no {' or '.join(HUGGING_FACE_WEIGHTS)}.")
        if url or file != path:
            raise ArnetError(f"The checkpoint {file} is damaged: delete it, and fetch it again.")
        return None
    try:
        published = next(filter(None, (convert(weights, file) for convert in _CONVERTERS)), None)
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, RuntimeError, ZeroDivisionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
        raise ArnetError(f"The checkpoint {source} cannot be converted: {cause}.") from error
    if published is None:
        raise ArnetError(
            f"The checkpoint {source} has no format version, so arnet did not write it, and it is no network "
            "that arnet converts from torchvision, PyTorchVideo, Hugging Face or the TSM authors."
        )
    published.source = source
    return published


def _scores_kinetics(file: Path) -> bool:
    """Whether it has Kinetics-400's classes, as all checkpoints of the catalogue do."""
    try:
        published = open_published(str(file))
    except ArnetError:
        return False
    return published is not None and "kinetics400" in published.trained_on


def _url_of(source: str) -> str | None:
    """Only a known name or an explicit address is fetched, so a mistyped path never reaches the network."""
    if source.startswith(HUGGING_FACE):
        return source
    entries = catalogue.entries()
    for name, entry in entries.items():
        if source in (name, name.partition("/")[2]):
            return entry["url"]
    if any(name.startswith(f"{source.partition('/')[0]}/") for name in entries):
        raise unknown("file or published checkpoint", source, entries)
    return None
