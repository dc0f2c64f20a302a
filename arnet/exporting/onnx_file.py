"""Writing an ONNX model, and running it in ONNX Runtime."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from onnxscript.ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor
from torch.export import ExportedProgram

from arnet.exporting.folding import keep_frames_folded
from arnet.exporting.onnx_operators import TRANSLATIONS

OPSET = 18
RUNTIME = "ONNX Runtime"


def write(program: ExportedProgram, metadata: dict[str, Any], path: Path) -> None:
    """Past 1.5 GiB, the weights go to a file beside it, whose name adds ``.data``."""
    keep_frames_folded(program.graph_module)
    converted = torch.onnx.export(
        program,
        output_names=["scores", "logits"],
        dynamic_shapes=({0: "batch", 2: "height", 3: "width"},),
        opset_version=OPSET,
        custom_translation_table=TRANSLATIONS,
        verbose=False,
    )
    assert converted is not None
    ClearMetadataAndDocStringPass()(converted.model)  # each node's stack trace, with the paths of this machine
    converted.model.metadata_props.update({key: json.dumps(value) for key, value in metadata.items()})
    converted.save(path, external_data=False)


def read(path: Path) -> Callable[[Tensor], list[Tensor]]:
    """The file as a function of frames."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = torch.get_num_threads()
    options.enable_cpu_mem_arena = False  # it would hold a batch's memory while the checkpoint needs as much
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    return lambda frames: [torch.from_numpy(each) for each in session.run(None, {"frames": frames.numpy()})]
