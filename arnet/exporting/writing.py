"""Writing an export, which takes its name only once it has passed its check."""

import copy
import mmap
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from arnet.config.user_settings import Settings, with_arguments
from arnet.core.errors import ArnetError, first_line, option
from arnet.core.extras import require_extra
from arnet.core.finite import check_weights
from arnet.core.messages import say
from arnet.core.outputs import check_replaceable
from arnet.data.store.packing import Packing
from arnet.exporting.checking import TOLERANCE, Check, check
from arnet.exporting.refusals import refusal
from arnet.exporting.scorer import Scorer
from arnet.exporting.tracing import quietly, trace
from arnet.inference.predictor import Predictor
from arnet.modules import TaskModule, VideoModule

_FORMATS = {".onnx": "arnet.exporting.onnx_file", ".pt2": "arnet.exporting.program_file"}
_CAUSES = {
    "Constraints violated (batch)": "its code depends on the batch size, as len() of a tensor or a loop over one does",
    "data-dependent": "what it computes depends on the video, and a graph's operations are fixed",
}
# The file is traced and checked on the CPU, and runs on any device.
_ON_THE_CPU = {"trainer.accelerator": "cpu", "trainer.devices": 1, "trainer.precision": "32-true"}


@dataclass(frozen=True)
class Export:
    """What :func:`export` wrote. Printing it gives a summary.

    Args:
        files: The model, and after it the file of its weights if they are too large for it.
        bytes: Their size.
        runtime: What the check ran the file in.
        check: How far its outputs are from the checkpoint's.
        metadata: What the file says of its classes and its input.
    """

    files: list[Path]
    bytes: int
    runtime: str
    check: Check
    metadata: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        """As ``arnet export`` prints it for a program."""
        values = asdict(self)
        del values["runtime"]
        return values | {"files": list(map(str, self.files))}

    def __str__(self) -> str:
        files = " and ".join(map(str, self.files))
        return (
            f"Wrote {files} ({self.bytes / 1e6:.1f} MB, {len(self.metadata['classes'])} classes).\n"
            f"In {self.runtime} it differs from the checkpoint in {_errors(self.check)} at most.\n"
            f"{self.metadata['usage']}"
        )


def export(
    checkpoint: str | Path | TaskModule,
    *,
    out: str | Path,
    protocol: str | None = None,
    stream: str | None = None,
    settings: Settings | None = None,
    trust: Sequence[str] = (),
) -> Export:
    """Write a checkpoint as one file that scores uint8 frames without arnet, and check it against the checkpoint.

    Args:
        checkpoint: A checkpoint's file, or a published one's name. In Python, also a loaded model.
        out: NAME.onnx, or NAME.pt2 for torch.export.
        protocol: The views: CLIPSxCROPS, such as 10x3, or a protocol's name. The crops are inside the file.
        stream: Export this stream of a late fusion alone.
        settings: Changes to the checkpoint's `data.*` settings, such as `data.frames` and `data.size`.
        trust: Modules, besides arnet's and torch's, that the checkpoint may import.
    """
    if isinstance(checkpoint, TaskModule):
        checkpoint = copy.deepcopy(checkpoint).eval()  # tracing freezes its weights
    settings = with_arguments(settings, _ON_THE_CPU)
    predictor = Predictor(
        checkpoint, protocol=protocol, stream=stream, settings=settings, trust=trust, command="export"
    )
    path = Path(out)
    _check_out(path, Path(predictor.name))
    scorer = _scorer(predictor)
    method = predictor.module.metadata.config.get("method")
    metadata = scorer.metadata | {"method": method, "stream": predictor.config["stream"]}
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".arnet-export-", dir=path.parent) as folder:
        draft = Path(folder) / path.name
        with _explaining(predictor.name), quietly():
            file_format = import_module(_FORMATS[path.suffix.lower()])
            file_format.write(trace(scorer), metadata, draft)
            found = check(file_format.read(draft), predictor, scorer)
        if not found.passed:
            raise ArnetError(
                f"{path} was not written: in {file_format.RUNTIME} it differs from {predictor.name} in "
                f"{_errors(found)}, where {TOLERANCE:.1e} and {found.logit_tolerance:.1e} are allowed."
            )
        files = _publish(draft, path)
    return Export(files, sum(file.stat().st_size for file in files), file_format.RUNTIME, found, metadata)


def _check_out(out: Path, checkpoint: Path) -> None:
    weights = Path(f"{out}.data")
    for written in (out, weights):
        if written.exists() and checkpoint.exists() and written.samefile(checkpoint):
            raise ArnetError(f"{written} is the checkpoint: choose another {option('out')}.")
    if out.suffix.lower() not in _FORMATS or out.is_dir():
        raise ArnetError(f"{option('out', out)} must be a file whose name ends in {' or '.join(_FORMATS)}.")
    replaces = check_replaceable(out, _is_export, "an export of arnet's")
    if out.suffix.lower() == ".onnx":
        require_extra("onnx", "Exporting to ONNX")
        check_replaceable(weights, lambda _: replaces, "the weights of an export of arnet's")
    if replaces:
        say(f"This replaces the earlier export {out}.")


def _scorer(predictor: Predictor) -> Scorer:
    module = cast(VideoModule, predictor.module)  # a task that serves export combines views as a classifier does
    pipeline = predictor.pipeline
    reason = refusal(module.network, pipeline)
    if reason:
        raise ArnetError(f"{predictor.name} cannot be exported: {reason}.")
    check_weights(module)
    return Scorer(module, pipeline.sampling, pipeline.protocol, Packing(**module.metadata.packing).limit)


def _errors(found: Check) -> str:
    return f"scores by {found.score_error:.1e} and logits by {found.logit_error:.1e}"


def _is_export(path: Path) -> bool:
    """Both formats store the keys of the metadata as plain text, so neither needs loading."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.rfind(b"arnet_version") >= 0


def _publish(draft: Path, out: Path) -> list[Path]:
    """Move the model, and before it any file of its weights, into place."""
    drafts = [draft, *(file for file in draft.parent.iterdir() if file != draft)]
    for file in reversed(drafts):
        with file.open("rb+") as written:
            os.fsync(written.fileno())
        file.replace(out.with_name(file.name))
    return [out.with_name(file.name) for file in drafts]


@contextmanager
def _explaining(checkpoint: str) -> Iterator[None]:
    """A user's own network can hold anything, and the exporters wrap its one cause in pages of advice."""
    try:
        yield
    except (ArnetError, OSError):
        raise
    except Exception as error:
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        reason = next((ours for theirs, ours in _CAUSES.items() if theirs in str(error)), first_line(cause)[:300])
        raise ArnetError(f"{checkpoint} cannot be exported: {reason}.") from error
