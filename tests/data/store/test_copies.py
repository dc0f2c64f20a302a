"""Copies, leaks and `arnet inspect`."""

import json
import shutil
from fractions import Fraction

import numpy as np
import pytest

from arnet.data.store.copies import copy_groups
from arnet.data.store.index import Profile
from arnet.data.video.signature import LENGTH
from tests.support.helpers import (
    NO_WANDB,
    class_folders,
    labels_of,
    last,
    noise_video,
    ok,
    plain_decode,
    read_csv,
    read_json,
    reencode,
    refused,
    run,
    write,
)


def inspect(data):
    return json.loads(ok(run("inspect", data, "--json")).out)


def named(findings):
    return {(each["kind"], *(video["video"] for video in each["videos"])) for each in findings}


def test_inspect_counts_and_finds_copies_leaks_and_conflicts(tmp_path):
    train, test = class_folders(tmp_path / "videos/train"), tmp_path / "videos/test"
    noise_video(test / "run/clean.mp4", 50, frames=30, height=64)
    shutil.copy(train / "run/3.mp4", test / "run/same.mp4")
    reencode(train / "jump/0.mp4", test / "run/larger.avi")
    shutil.copy(train / "jump/1.mp4", train / "jump/again.mp4")
    packed = ok(run("pack", "videos", "data"))
    assert "2 held-out videos leak" in packed.err and "different labels" in packed.err

    found = inspect("data")
    assert named(found["leaks"]) == {
        ("identical", "train/run/3.mp4", "test/run/same.mp4"),
        ("re-encoded", "train/jump/0.mp4", "test/run/larger.avi"),
    }
    assert named(found["copies"]) == {("identical", "train/jump/1.mp4", "train/jump/again.mp4")}
    assert named(found["label_conflicts"]) == {("re-encoded", "train/jump/0.mp4", "test/run/larger.avi")}
    assert found["splits"]["train"]["class_counts"] == {"jump": 4, "run": 3}
    assert found["splits"]["test"]["class_counts"] == {"jump": 0, "run": 3}
    assert found["splits"]["test"]["seconds"] == {"min": 0.4, "median": 0.4, "max": 1, "total": 1.8}
    assert found["splits"]["test"]["sizes"] == {"40x32": 1, "40x64": 1, "80x64": 1}
    assert "Leaks across splits: 2" in ok(run("inspect", "data")).out


def test_inspect_verifies_every_checksum(toy, tmp_path):
    shard = shutil.copytree(toy, tmp_path / "data") / "val/000000.tar"
    content = bytearray(shard.read_bytes())
    content[len(content) // 2] ^= 1
    shard.write_bytes(content)
    result = run("inspect", "data", "--json")
    refused(result, "val/000000.tar is damaged")
    assert len(json.loads(result.out)["damaged"]) == 1
    assert inspect(toy)["damaged"] == []


def test_spans_that_overlap_across_splits_leak(tmp_path):
    noise_video(tmp_path / "a.mp4", frames=90)
    (tmp_path / "labels.csv").write_text(
        "path,start,end,label,split\na.mp4,0,1,x,train\na.mp4,1,2,x,val\na.mp4,1.9,3,x,test\na.mp4,0.5,0.9,y,train\n"
    )
    ok(run("pack", "labels.csv", "data"))
    found = inspect("data")
    assert named(found["leaks"]) == {("overlapping", "a.mp4#t=1,2", "a.mp4#t=1.9,3")}
    assert found["label_conflicts"] == []


def test_a_made_split_keeps_re_encoded_copies_on_one_side(tmp_path):
    videos = class_folders(tmp_path / "videos", count=10)
    for original in list(videos.glob("*/*")):
        reencode(original, original.with_name(f"export {original.stem}.avi"))
    ok(run("pack", videos, "data"))
    found = inspect("data")
    assert (len(found["copies"]), found["leaks"]) == (20, [])
    assert {split for split, _ in labels_of(tmp_path / "data").values()} == {"train", "val", "test"}


def test_the_report_counts_leaks_and_scores_without_them(trained, toy_videos, tmp_path):
    videos = shutil.copytree(toy_videos, tmp_path / "videos")
    leaks = [f"test/moving {side}/copy.mp4" for side in ("left", "right")]
    for name in leaks:  # one is right and one is wrong, whatever the network says
        shutil.copy(videos / "train/moving left/0001.mp4", videos / name)
    ok(run("pack", videos, "data"))
    tested = ok(run("test", "--ckpt_path", last(trained), "--data.root", "data", "--out", "out", *NO_WANDB))
    report, rows = read_json(tmp_path / "out/report.json"), read_csv(tmp_path / "out/predictions.csv")
    right = sum(row["label"] == row["predicted"] for row in rows if row["video"] not in leaks)
    assert (report["videos"]["leaked"], report["leaks"], report["without_leaks"]["videos"]) == (2, leaks, 11)
    assert (report["metrics"]["top1"], report["with_leaks"]["metrics"]["top1"]) == (right / 11, (right + 1) / 13)
    assert report["without_leaks"]["metrics"] == report["metrics"]
    assert sum(row["videos"] for row in report["per_class"]) == 11
    assert sorted(row["video"] for row in rows if row["leaked"] == "1") == leaks
    assert "less 2 that leak" in tested.out and "With the 2 that leak" in tested.out


def test_still_scenes_from_one_camera_are_not_copies(tmp_path):
    scene = np.random.default_rng(0).integers(40, 200, (1, 8, 8, 3)).repeat(8, 1).repeat(8, 2)
    for seed, name in enumerate(["train/idle/a.mp4", "test/idle/b.mp4"]):
        grain = np.random.default_rng(seed).integers(-3, 4, (12, 64, 64, 3))
        write(tmp_path / "videos" / name, (scene + grain).astype(np.uint8))
    ok(run("pack", "videos", "data"))
    assert inspect("data")["leaks"] == []


def test_the_search_finds_every_noisy_copy_among_thousands():
    rng = np.random.default_rng(0)
    signatures = rng.normal(128, 15, (5000, LENGTH))
    signatures[4900:] = signatures[:100] + rng.normal(0, 2, (100, LENGTH))
    profiles = [
        Profile(50, 25, 64, 64, False, 0, 2, str(place), signature.astype(np.uint8).tobytes())
        for place, signature in enumerate(signatures)
    ]
    assert copy_groups(profiles) == [[place, 4900 + place] for place in range(100)]


@pytest.mark.parametrize(("every", "scale"), [(1, 2), (2, 1)])
def test_real_repetitions_are_not_copies_but_re_encodings_are(shared, tmp_path, every, scale):
    """The push-ups of one recording differ less than any other two clips of these nine classes."""
    for clip in (shared / "data/ucf9/PushUps").glob("*_g24_*"):
        folder = tmp_path / "videos" / ("test" if clip.stem.endswith("3") else "train") / "push"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(clip, folder)
    original = shared / "data/videos/ucf101/v_PushUps_g24_c04.avi"
    write(
        tmp_path / "videos/test/push/copy.mp4",
        plain_decode(original.read_bytes(), "rgb24")[::every, ::scale, ::scale].copy(),
        rate=Fraction(25, every),
    )
    ok(run("pack", "videos", "data"))
    leaks = named(inspect("data")["leaks"])
    copies = {leak for leak in leaks if leak[0] != "recording"}
    assert copies == {("re-encoded", "train/push/v_PushUps_g24_c04.avi", "test/push/copy.mp4")}
    assert [leak[-1] for leak in leaks - copies] == ["test/push/v_PushUps_g24_c03.avi"]
