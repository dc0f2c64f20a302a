"""Finding a mistyped flag now, rather than after a wait in the queue."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress

from arnet.commands import fit
from arnet.config.lightning_cli import ArnetCLI
from arnet.core.errors import ArnetError
from arnet.core.parser import Parser
from arnet.core.protocol import resolve_protocol
from arnet.data.pack.request import pack
from arnet.training.evaluation import EvaluationCLI


class _WithoutCheckpoint(EvaluationCLI):
    def __init__(self, command: str, arguments: Sequence[str]) -> None:
        ArnetCLI.__init__(self, command, {"data": {"root": "DATA"}}, arguments)

    def before_instantiate_classes(self) -> None:
        resolve_protocol(self.config.protocol or "1x1", frames=1, size=1, average="probabilities")
        raise SystemExit


def check_flags(command: str, arguments: Sequence[str]) -> None:
    """Parse a command without its dataset or checkpoint, which may exist only on the nodes, or only later."""
    flags = {word.partition("=")[0] for word in arguments}
    if "--print_config" in flags:
        raise ArnetError(f"--print_config runs nothing: pass it to `arnet {command}` itself.")
    # Each command exits once its settings are parsed, before anything is built.
    with redirect_stdout(io.StringIO()), suppress(SystemExit):
        if command == "pack":
            parser = Parser(prog="arnet pack")
            parser.add_function_arguments(pack, as_positional=True, as_group=False)
            parser.parse_args(arguments)
        elif command == "fit":
            fit.run([*arguments, "--data.root=", "--print_config"])
        else:
            _WithoutCheckpoint(command, arguments)
    if command == "fit" and not flags & {"--data.root", "--config", "-c"}:
        raise ArnetError("Pass --data.root, the folder that `arnet pack` wrote.")
    if command in ("validate", "test") and "--ckpt_path" not in flags:
        raise ArnetError("Pass --ckpt_path, a checkpoint that `arnet fit` wrote.")
