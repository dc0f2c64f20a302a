"""``arnet export``."""

import json
import mmap
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from lightning.pytorch.cli import LightningArgumentParser

from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.core.errors import ArnetError, first_line, option
from arnet.core.extras import require_extra
from arnet.core.messages import say
from arnet.core.outputs import check_replaceable
from arnet.data.store.packing import Packing
from arnet.exporting.checking import TOLERANCE, check
from arnet.exporting.refusals import refusal
from arnet.exporting.scorer import Scorer
from arnet.exporting.tracing import quietly, trace
from arnet.metrics.evaluation import check_weights

_FORMATS = {".onnx": "arnet.exporting.onnx_file", ".pt2": "arnet.exporting.program_file"}
_CAUSES = {
    "Constraints violated (batch)": "its code depends on the batch size, as len() of a tensor or a loop over one does",
    "data-dependent": "what it computes depends on the video, and a graph's operations are fixed",
}


class ExportCLI(CheckpointCLI):
    """Write a checkpoint as one file that scores uint8 frames without arnet, and check it against the checkpoint."""

    needs_dataset = False

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument("--out", type=str, required=True, help="NAME.onnx, or NAME.pt2 for torch.export.")

    def before_instantiate_classes(self) -> None:
        super().before_instantiate_classes()
        out, checkpoint = Path(self.config.out), Path(self.config.ckpt_path)
        for written in (out, Path(f"{out}.data")):
            if written.exists() and checkpoint.exists() and written.samefile(checkpoint):
                raise ArnetError(f"{written} is the checkpoint: choose another {option('out')}.")
        if out.suffix.lower() not in _FORMATS or out.is_dir():
            raise ArnetError(f"{option('out', out)} must be a file whose name ends in {' or '.join(_FORMATS)}.")
        replaces = check_replaceable(out, _is_export, "an export of arnet's")
        if out.suffix.lower() == ".onnx":
            require_extra("onnx", "Exporting to ONNX")
            check_replaceable(Path(f"{out}.data"), lambda _: replaces, "the weights of an export of arnet's")
        if replaces:
            say(f"This replaces the earlier export {out}.")
        # The file is traced and checked on the CPU, and runs on any device.
        trainer = self.config.trainer
        trainer.accelerator, trainer.devices, trainer.precision = "cpu", 1, "32-true"

    def scorer(self) -> Scorer:
        """What is to be exported. The module is left ready to score batches as it does in `predict`."""
        module, data = self.model, self.datamodule
        if reason := refusal(module.network, self.origin, data.inputs):
            raise ArnetError(f"{self.config.ckpt_path} cannot be exported: {reason}.")
        check_weights(module)
        module.trainer = self.lone_trainer()
        module.trainer.datamodule = data  # type: ignore[attr-defined]
        data.setup("predict")
        module.setup("predict")
        return Scorer(module, data.sampling, data.protocol, Packing(**self.origin.packing).limit)


def run(arguments: Sequence[str]) -> None:
    """Run the command. Nothing takes the name of ``--out`` before it has passed the check."""
    cli = ExportCLI("export", arguments)
    config, out, scorer = cli.config, Path(cli.config.out), cli.scorer()
    metadata = scorer.metadata | {"method": cli.origin.config.get("method"), "stream": config.stream}
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".arnet-export-", dir=out.parent) as folder:
        draft = Path(folder) / out.name
        with _explaining(config.ckpt_path), quietly():
            file_format = import_module(_FORMATS[out.suffix.lower()])
            file_format.write(trace(scorer), metadata, draft)
            found = check(file_format.read(draft), cli.model, scorer)
        errors = f"scores by {found.score_error:.1e} and logits by {found.logit_error:.1e}"
        if not found.passed:
            raise ArnetError(
                f"{out} was not written: in {file_format.RUNTIME} it differs from {config.ckpt_path} in {errors}, "
                f"where {TOLERANCE:.1e} and {found.logit_tolerance:.1e} are allowed."
            )
        files = _publish(draft, out)

    size = sum(file.stat().st_size for file in files)
    if config.json:
        report = {"files": list(map(str, files)), "bytes": size, "check": asdict(found), "metadata": metadata}
        print(json.dumps(report, indent=2))
    else:
        print(f"Wrote {' and '.join(map(str, files))} ({size / 1e6:.1f} MB, {len(scorer.labels)} classes).")
        print(f"In {file_format.RUNTIME} it differs from the checkpoint in {errors} at most.", scorer.usage, sep="\n")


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
