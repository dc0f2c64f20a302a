"""``arnet demo``."""

import re
import shlex
import shutil
from pathlib import Path

import torch

from arnet.commands.parsing import Command, find_command
from arnet.core.errors import ArnetError
from arnet.core.outputs import check_replaceable
from arnet.data.synthetic import write_task

_MARKER = ".arnet-demo"
_MADE = ("videos", "data", "run", "results")
_OWN_FILE = re.compile(
    r"(videos/\w+/moving (left|right)/\d{4}\.mp4|data/.+|(run|results)/wandb/.+"
    r"|run/(config\.yaml|metrics\.csv|\.lock|checkpoints/(last|best)\.ckpt)"
    r"|results/(report\.(json|html)|predictions\.csv|per_class\.csv|scores\.npz))(\.partial)?"
)


def _demo(out: str = "arnet-demo") -> None:
    """Make small videos, then pack, fit, test and predict. Needs no network.

    Args:
        out: The folder for everything that the demo makes. Running it again replaces those files.
    """
    folder = Path(out)
    _clear(folder)
    videos, data, run_dir, results = (folder / name for name in _MADE)
    print(f"Writing videos of a square that moves left or right to {videos}. Only the frames' order tells which.")
    write_task("slide", videos, {"train": 128, "val": 16, "test": 32})
    torch.set_num_threads(1)  # with layers this small, threads mostly wait for each other
    checkpoint = run_dir / "checkpoints" / "last.ckpt"
    offline = ["--wandb.mode", "offline"]
    _show_and_run("pack", videos, data)
    _show_and_run("fit", "--method", "tsm", "--scale", "tiny", "--data.root", data, "--run_dir", run_dir, *offline)
    # One device: several would each start the demo again.
    _show_and_run("test", "--ckpt_path", checkpoint, "--out", results, *offline, "--trainer.devices", "1")
    _show_and_run("predict", "--ckpt_path", checkpoint, min((videos / "test" / "moving left").iterdir()))


def _clear(folder: Path) -> None:
    """Delete what an earlier demo made, once it is sure that nothing else is among it."""
    if folder.exists() and not (folder / _MARKER).exists() and any(folder.iterdir()):
        raise ArnetError(f"{folder} holds files that are not the demo's: choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()
    made = [folder / name for name in _MADE]
    for file in (file for path in made for file in path.rglob("*") if file.is_file()):
        check_replaceable(file, lambda own: bool(_OWN_FILE.fullmatch(own.relative_to(folder).as_posix())), "the demo's")
    for path in filter(Path.exists, made):
        shutil.rmtree(path)


def _show_and_run(name: str, *arguments: str | Path) -> None:
    words = [str(argument) for argument in arguments]
    print(f"\n$ {shlex.join(['arnet', name, *words])}", flush=True)
    find_command(name).run(name, words)


command = Command(_demo)
