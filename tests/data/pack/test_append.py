import shutil

import pytest
import torch

from arnet.data.store.dataset import Description
from tests.support.helpers import (
    NO_WANDB,
    class_folders,
    digests,
    fit_arguments,
    labels_of,
    last,
    noise_video,
    ok,
    read_csv,
    read_json,
    refused,
    run,
    weights,
)

APPEND = ("--append", "true")


@pytest.fixture
def videos(tmp_path):
    ok(run("pack", class_folders(tmp_path / "videos", count=10), "data", "--short_side", 100))
    return tmp_path / "videos"


def shards(data):
    return {path: digest for path, digest in digests(data).items() if path.suffix == ".tar"}


def test_new_videos_and_classes_leave_the_old_ones_as_they_are(videos, tmp_path):
    data = tmp_path / "data"
    before, old_shards = labels_of(data), shards(data)
    class_folders(videos, ["dive"], count=10, seed=100)
    for name in before:
        shutil.copy(videos / name, videos / name.replace("/", "/copy of "))
    refused(run("pack", videos, data), "--append true")
    refused(run("pack", videos, data, *APPEND, "--short_side", 32), "leave out --short_side")
    assert "40 train, 5 val, 5 test" in ok(run("pack", videos, data, *APPEND)).out

    after = labels_of(data)
    assert read_json(data / "dataset.json")["classes"] == ["jump", "run", "dive"]
    assert all(after[name] == after[name.replace("/", "/copy of ")] == placed for name, placed in before.items())
    assert old_shards.items() < shards(data).items()
    appended = shards(data)
    ok(run("pack", videos, data, *APPEND))
    assert (shards(data), labels_of(data)) == (appended, after)
    ok(run("inspect", data))


def test_another_folder_may_use_the_same_names(videos, tmp_path):
    more = class_folders(tmp_path / "more", count=1, seed=100)
    for _ in range(2):
        assert "16 train, 2 val, 4 test" in ok(run("pack", more, "data", *APPEND, "--into", "test")).out
    assert labels_of(tmp_path / "data")[f"{more}/jump/0.mp4"] == ("test", "jump")


def test_what_would_change_a_packed_video_is_refused(videos, tmp_path):
    before = digests(tmp_path / "data")
    (tmp_path / "labels.csv").write_text("path,label\njump/0.mp4,run\n")
    refused(run("pack", videos, "data", *APPEND, "--annotations", "labels.csv"), "jump/0.mp4 is already packed as jump")
    refused(run("pack", class_folders(tmp_path / "more", ["Run"]), "data", *APPEND), "only in case")
    noise_video(videos / "jump/0.mp4", 99)
    refused(run("pack", videos, "data", *APPEND), "0.mp4 has changed")
    refused(run("pack", videos, "nowhere", *APPEND), "nowhere does not exist")
    assert digests(tmp_path / "data") == before


def test_a_mended_video_is_no_longer_skipped(tmp_path):
    videos = class_folders(tmp_path / "videos/test", count=10).parent
    for name in "ab":
        (videos / f"test/run/{name}.mp4").touch()
    ok(run("pack", videos, "data"))
    noise_video(videos / "test/run/a.mp4", 99)
    ok(run("pack", videos, "data", *APPEND))
    assert [row["path"] for row in read_csv(tmp_path / "data/skipped.csv")] == ["test/run/b.mp4"]
    summary = read_json(tmp_path / "data/dataset.json")["splits"]["test"]
    assert (summary["videos"], summary["skipped"]) == (21, 1)


def test_an_append_that_dies_at_its_last_step_leaves_the_old_dataset_whole(videos, tmp_path, monkeypatch):
    def die(description, root):
        raise OSError("No space left on device")

    before = labels_of(tmp_path / "data")
    class_folders(videos, ["dive"], count=10, seed=100)
    with monkeypatch.context() as patch:
        patch.setattr(Description, "write", die)
        refused(run("pack", videos, "data", *APPEND), "No space")
    assert labels_of(tmp_path / "data") == before
    ok(run(*fit_arguments("data", "run", *NO_WANDB)))
    assert "24 train, 3 val, 3 test" in ok(run("pack", videos, "data", *APPEND)).out
    ok(run("inspect", "data"))


def test_init_from_keeps_the_rows_of_the_old_classes(videos, tmp_path):
    ok(run(*fit_arguments("data", "old", *NO_WANDB)))
    ok(run("pack", class_folders(tmp_path / "new", ["dive", "run"], seed=100), "other", "--into", "train"))
    start = ("--init_from", last(tmp_path / "old"), "--optimizer.lr", 0, *NO_WANDB)
    assert "apart from the rows of 1 shared classes (run)" in ok(run(*fit_arguments("other", "run", *start))).err
    old, new = (weights(last(tmp_path / name))["network.head.classifier.weight"] for name in ("old", "run"))
    assert torch.equal(old[1], new[1]) and not torch.equal(old[0], new[0])


def test_an_append_keeps_the_datasets_shares_and_takes_no_class_folder_for_unlabelled(tmp_path):
    videos = class_folders(tmp_path / "videos", count=10)
    ok(run("pack", videos, "data", "--val_share", 0.3, "--test_share", 0.2))
    class_folders(videos, ["dive"], count=10, seed=100)
    refused(run("pack", videos / "dive", "data", *APPEND), "the folder above the classes")
    assert "15 train, 9 val, 6 test" in ok(run("pack", videos, "data", *APPEND)).out


def test_an_edited_span_is_refused_and_another_sources_missing_namesake_is_skipped(tmp_path):
    noise_video(tmp_path / "a.mp4", frames=90)
    (manifest := tmp_path / "labels.csv").write_text("path,label,start,end,split\na.mp4,run,0,1,test\n")
    ok(run("pack", manifest, "data"))
    (tmp_path / "other").mkdir()
    refused(run("pack", shutil.copy(manifest, tmp_path / "other"), "data", *APPEND), "file not found")
    manifest.write_text(manifest.read_text() + "a.mp4,run,1,2,test\n")
    assert "2 test" in ok(run("pack", manifest, "data", *APPEND)).out
    manifest.write_text(manifest.read_text().replace("0,1,", "0,0.5,"))
    refused(run("pack", manifest, "data", *APPEND), "a.mp4#t=0,1 is packed but no longer listed")
