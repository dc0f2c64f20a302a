"""Writing a ``torch.export`` program, and running it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.export import ExportedProgram
from torch.fx import GraphModule

RUNTIME = "PyTorch"


def write(program: ExportedProgram, metadata: dict[str, Any], path: Path) -> None:
    """Without the example input, and without the stack traces, which hold the paths of this machine."""
    for module in program.graph_module.modules():
        for node in module.graph.nodes if isinstance(module, GraphModule) else ():
            for key in ("stack_trace", "from_node"):
                node.meta.pop(key, None)
    program.example_inputs = None
    torch.export.save(program, path, extra_files={"metadata.json": json.dumps(metadata)})


def read(path: Path) -> Callable[[Tensor], list[Tensor]]:
    """The file as a function of frames."""
    return torch.export.load(path).module()
