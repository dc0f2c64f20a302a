"""From words to a call."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pytest

from arnet.commands.parsing import Command
from arnet.config.methods import method_config
from arnet.core.errors import ArnetError, on_command_line
from tests.support.helpers import ok, refused, run, settings_of


@dataclass
class Job:
    """A job.

    Args:
        nodes: How many.
        extra: Another program's flags.
    """

    nodes: int = 1
    extra: tuple[str, ...] = ()


def label(
    checkpoint: str | Path | Job,
    videos: Sequence[str | Path],
    *,
    top_k: int = 5,
    live: bool | None = None,
    flow: Literal["tvl1", "dis"] | None = None,
    weights: Sequence[float] = (),
    trust: Sequence[str] = (),
    metrics: Mapping[str, Any] | None = None,
    job: Job | None = None,
    settings: Mapping[str, Any] | None = None,
) -> str:
    """Label videos.

    Args:
        top_k: Shows 100% of this many.
    """
    return "labelled"


def submit(*words: str, job: Job) -> None:
    """Submit a command."""
    print(words, job)


LABEL = Command(label, settings="checkpoint", alone={"flow": "tvl1"})


def parsed(line):
    keywords = LABEL.parse("label", f"--ckpt_path 007 {line}".split())
    assert keywords.pop("checkpoint") == "007"
    return {"settings": {}, "videos": ["a"]} | keywords


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a --top_k 3 1e3 -", {"videos": ["a", "1e3", "-"], "top_k": 3}),
        ("--live a", {"live": True}),
        ("--live false a", {"live": False}),
        ("a --flow --top_k=2", {"flow": "tvl1", "top_k": 2}),
        ("a --flow dis", {"flow": "dis"}),
        ("a --weights 1 -0.5", {"weights": [1.0, -0.5]}),
        ("--trust mine a --trust theirs", {"trust": ("mine", "theirs")}),
        ("a --metrics.f1 [1,2] --metrics.auc 3", {"metrics": {"f1": [1, 2], "auc": 3}}),
        ("a --job.nodes 2", {"job": Job(2)}),
        ("-- --top_k", {"videos": ["--top_k"]}),
        ("a --data.size 64 --data.root 2024", {"settings": {"data.size": 64, "data.root": "2024"}}),
        ("a --seed_everything 010", {"settings": {"seed_everything": 10}}),
        ("a -c x --config y --stream null", {"settings": {"config": ["x", "y"], "stream": None}}),
    ],
)
def test_words_become_arguments(line, expected):
    assert parsed(line) == {"settings": {}, "videos": ["a"]} | expected


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("a --topk 3", "Did you mean '--top_k'"),
        ("a --protocl 1x1", "Did you mean '--protocol'"),
        ("a --top_k many", "--top_k: "),
        ("a --top_k --live", "--top_k needs a value"),
        ("a --flow fast", "--flow: "),
        ("", "VIDEOS is required"),
    ],
)
def test_a_mistake_is_named(line, said):
    with on_command_line(), pytest.raises(ArnetError, match=said):
        parsed(line)


def test_other_words_are_passed_on_but_a_near_miss_is_refused(capsys):
    command = Command(submit, inline=("job",))
    command.run("submit", ["--extra", "--qos=long", "fit", "--method", "tsm", "--nodes", "2"])
    assert capsys.readouterr().out == f"{('fit', '--method', 'tsm')} {Job(2, ('--qos=long',))}\n"
    with on_command_line(), pytest.raises(ArnetError, match="Did you mean '--nodes'"):
        command.run("submit", ["fit", "--node", "2"])


def test_the_help_has_the_docstring_and_the_settings(capsys):
    LABEL.run("label", ["--help"])
    printed = " ".join(capsys.readouterr().out.split())
    for words in ("Label videos.", "Shows 100% of this many.", "--job.nodes", "--data.size", "--print_config"):
        assert words in printed


def test_a_class_has_help_of_its_own():
    assert "--model.batch_norm" in ok(run("fit", "--model.help", "FrameModule")).out


@pytest.mark.parametrize("first", ["callbacks+=ModelCheckpoint", "callbacks=[{class_path: ModelCheckpoint}]"])
def test_a_callbacks_arguments_are_read_by_their_types(first):
    flags = ["--method", "tsm", f"--trainer.{first}"]
    typed = {"dirpath": "2024", "filename": "{epoch}-{step:03d}", "save_top_k": -1, "verbose": True, "monitor": "007"}
    flags += [f"--trainer.callbacks.{key}={value}" for key, value in typed.items()]
    (callback,) = method_config(settings_of(*flags)).to_dict()["trainer"]["callbacks"]
    assert {key: callback["init_args"][key] for key in typed} == typed


def test_a_list_replaces_what_was_appended_before_it():
    assert settings_of("--trainer.callbacks+=Timer", "--trainer.callbacks=[]") == {"trainer.callbacks": []}


@pytest.mark.parametrize("flags", [("+=[]", ".verbose=false"), (".verbose=false", "+=Timer")])
def test_an_argument_that_follows_no_item_is_refused(flags):
    words = [f"--trainer.callbacks{flag}" for flag in flags]
    refused(run("fit", "--method", "tsm", *words, "--print_config"), "--trainer.callbacks.verbose")


def test_a_file_of_settings_that_names_an_argument_is_told_to_pass_it():
    Path("test.yaml").write_text("protocol: 2x3\ntop_k: 3\n")
    with pytest.raises(ArnetError, match=r"test.yaml may hold only settings.* pass it as --top_k"):
        parsed("a --config test.yaml")


def test_the_help_of_submit_imports_no_torch():
    """It runs on a cluster's login node."""
    code = "import sys, arnet.cli; arnet.cli.main(['submit', '--help']); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
