"""`arnet.pack`."""

import json
from pathlib import Path

import pytest

import arnet
from arnet.data.synthetic import write_task


@pytest.fixture
def videos():
    write_task("slide", Path("videos"), {"train": 4, "test": 2})
    return Path("videos")


def test_python_packs_what_the_command_packs(toy, toy_videos, capsys):
    packed = arnet.pack(toy_videos, "data")
    assert packed.root == Path("data")
    assert packed.videos == {"train": 37, "val": 7, "test": 11}
    assert packed.classes == ["moving left", "moving right"]
    assert capsys.readouterr().out == ""
    assert json.loads(Path("data/dataset.json").read_text()) == json.loads((toy / "dataset.json").read_text())


def test_a_python_caller_is_told_of_unusable_files(videos, capsys):
    (videos / "train/moving left/broken.mp4").write_bytes(b"not a video")
    assert arnet.pack(videos, "data", max_skipped=0.5).videos["train"] == 4
    assert "Skipped 1 unusable" in capsys.readouterr().err


def test_errors_name_arguments_and_not_flags(videos):
    with pytest.raises(arnet.ArnetError, match="gives its own splits, so `val_share` does not apply"):
        arnet.pack(videos, "data", val_share=0.2)
    description = arnet.pack(videos, "data").description
    assert description.pack_again(flow="tvl1") == '`arnet.pack` again, into a new folder, with flow="tvl1"'
