"""Skeletons from MSRAction3D, NTU RGB+D, OpenPose and COCO."""

import json
import lzma
import tarfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from arnet.data.inputs.joints import Joints
from arnet.data.loading.excerpts import excerpt
from arnet.data.sources.benchmarks import read_benchmark
from arnet.data.sources.lossless.finding import array_footage
from arnet.data.sources.lossless.kinect import MsrSkeleton, members_of
from tests.data.sources.test_lossless import reasons, stored
from tests.support.helpers import (
    NO_WANDB,
    fit_arguments,
    labels_of,
    last,
    ok,
    plain_decode,
    read_csv,
    read_json,
    refused,
    run,
    samples,
    score,
)


def save(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text if isinstance(text, str) else json.dumps(text))
    return Path(path)


def read(path):
    return array_footage(Path(path), "skeleton").read()


def ntu_text(frames):
    """From each frame's ``(25, 3)`` joints by body id."""
    lines = [len(frames)]
    for bodies in frames:
        lines.append(len(bodies))
        for body, joints in bodies.items():
            lines += [f"{body} 0 1 1 1 1 0 0.1 0.1 2", 25, *(f"{x} {y} {z}" + " 0" * 9 for x, y, z in joints)]
    return "".join(f"{line}\r\n" for line in lines)


def body(x):
    return np.stack([np.full(25, x), np.arange(25) / 16, np.full(25, 3)], 1)


def pose(x, joints=18, confidence=0.75):
    return np.stack([x + np.arange(joints) % 3 * 10, 50 + 10 * np.arange(joints), np.full(joints, confidence)], 1)


def write_openpose(folder, frames, video="clip"):
    for number, poses in enumerate(frames):
        people = [{"person_id": [-1], "pose_keypoints_2d": each.ravel().tolist()} for each in poses]
        save(f"{folder}/{video}_{number:012d}_keypoints.json", {"version": 1.3, "people": people})


def test_msr_screen_skeletons_come_out_of_their_archive_in_metres():
    for name, row in {
        "a01_s01": "160 120 500 1\n",
        "a02_s01": "445.63 120 250 0\n",
        "a01_s02": "160 -165.63 750 1\n",
        "a02_s02": "0 0 0 0\n",
    }.items():
        save(f"screen/{name}_e01_skeleton.txt", row * 40)
    with tarfile.open("screen.tar.xz", "w:xz") as tar:
        tar.add("screen")
    ok(run("pack", "screen.tar.xz", "data", "--format", "msr-action3d", "--max_skipped", 0.5))
    for name, place in {"a01_s01_e01": (0, 0, 2), "a02_s01_e01": (1, 0, 1), "a01_s02_e01": (0, 3, 3)}.items():
        np.testing.assert_allclose(stored("data")[name], np.broadcast_to(place, (2, 1, 20, 3)), atol=1e-6)
    assert reasons("data") == {"a02_s02_e01": "has no skeleton in any frame"}

    whole = Path("screen.tar.xz").read_bytes()
    plain = lzma.decompress(whole)
    for damaged in (whole[:-20], whole[:99] + b"x" + whole[100:], lzma.compress(plain[:3072]), b""):
        Path("bad.tar.xz").write_bytes(damaged)
        refused(run("pack", "bad.tar.xz", "other", "--format", "msr-action3d"), "bad.tar.xz is damaged")
    claim = tarfile.TarInfo("a01_s01_e01_skeleton.txt")
    claim.size = 2**32
    Path("bad.tar.xz").write_bytes(lzma.compress(claim.tobuf()))
    refused(run("pack", "bad.tar.xz", "other", "--format", "msr-action3d"), "limit of 1,024 MiB")


def test_a_joint_whose_screen_row_overflowed_is_missing():
    joints = read(save("a01_s01_e01_skeleton.txt", "160 2.1474800e+009 518 1\n" + "160 120 500 1\n" * 19))
    assert joints[0, 0, :2].tolist() == [[0, 0, 0], [0, 0, 2]]


def test_real_screen_skeletons_match_the_published_metres(shared):
    folder, name = shared / "data/msr-action3d/skeleton", "a01_s01_e01_skeleton.txt"
    (text,) = members_of(folder / "screen.tar.xz", name.__eq__).values()
    converted = MsrSkeleton(folder, inside=name, text=text).read()
    assert abs(converted - read(folder / "real3d/a01_s01_e01_skeleton3D.txt")).max() < 0.02


def test_ntu_keeps_the_two_who_move_most_each_in_one_body():
    # The sensor lists them in changing order, sees a chair, and renames the first after losing them.
    frames = [{9: body(5), 2: body(1 + time / 16), 1 if time < 3 else 4: body(-time)} for time in range(6)]
    frames = [dict(sorted(bodies.items(), reverse=time % 2)) for time, bodies in enumerate(frames)]
    joints = read(save("a.skeleton", ntu_text(frames)))
    assert joints[:, :, 0, 0].T.tolist() == [[-time for time in range(6)], [1 + time / 16 for time in range(6)]]


def test_a_real_ntu_file(shared):
    joints = read(shared / "data/annotations/ntu-rgbd/S001C001P001R001A001.skeleton")
    assert joints.shape == (103, 2, 25, 3) and not joints[:, 1].any()
    assert joints[0, 0, 1].tolist() == pytest.approx([0.2323292, 0.4326636, 3.714767])


@pytest.mark.parametrize(
    ("protocol", "sides"),
    [
        ("ntu60-xsub", "train test"),
        ("ntu60-xview", "test train"),
        ("ntu120-xsub", "train test train test"),
        ("ntu120-xset", "test train test train"),
    ],
)
def test_each_ntu_protocol_is_a_benchmark_of_its_own(protocol, sides):
    names = ["S001C001P038R001A001", "S002C002P003R002A060", "S019C001P103R001A061", "S032C003P106R001A120"]
    for number, name in enumerate([*names, "S001C002P005R002A008"]):
        save(f"ntu/skeletons/{name}.skeleton", ntu_text([{1: body(number)}]))
    save("lists/samples_with_missing_skeletons.txt", "These samples lack skeletons:\n\nS001C002P005R002A008\n")
    assert "Left out 1 samples" in ok(run("pack", "ntu", "data", "--format", protocol, "--annotations", "lists")).out
    labels = ["drink water", "walk apart", "put on headphones", "rock paper scissors"]
    assert labels_of(Path("data")) == {
        name: (side, label) for name, side, label in zip(names, sides.split(), labels, strict=False)
    }
    assert [read_json(Path("data/dataset.json"))[key] for key in ("benchmark", "official_split")] == [protocol, None]
    assert "There is no list" in read_benchmark(protocol, Path("ntu"), Path("ntu"), 1).notes[0]
    refused(run("pack", "ntu", "other", "--format", "ntu60"), "ntu60-xsub", "ntu60-xview")


def test_openposes_people_keep_their_bodies_when_its_order_changes_or_one_is_missed():
    frames = [
        [pose(100 + 8 * time), pose(400 - 8 * time, confidence=0.5), pose(900, confidence=0.125)] for time in range(5)
    ]
    frames[1].reverse()
    del frames[2][0]
    write_openpose("source/hug/one", frames)
    write_openpose("source/run/two", [[pose(0)], []])
    ok(run("pack", "source", "data"))
    assert read_json(Path("data/dataset.json"))["packing"]["skeleton"] == "openpose18"
    joints = stored("data")["hug/one"]
    assert joints[:, :, 0, 0].T.tolist() == [[100, 108, 0, 124, 132], [400, 392, 384, 376, 368]]
    np.testing.assert_equal(joints[1, 1], pose(392, confidence=0.5))


def test_several_openpose_videos_may_share_their_class_folder():
    for number, name in enumerate(["hug/a1", "hug/a2", "run/b"]):
        write_openpose(f"source/{name[:3]}", [[pose(number, 25)]] * (number + 1), name[4:])
    ok(run("pack", "source", "data", "--format", "openpose"))
    assert {name: joints.shape for name, joints in stored("data").items()} == {
        "hug/a1": (1, 2, 25, 3),
        "hug/a2": (2, 2, 25, 3),
        "run/b": (3, 2, 25, 3),
    }


def test_coco_frames_follow_their_numbers_and_stated_tracks_outrank_nearness():
    images = [
        {"id": 7, "file_name": "v2/10.jpg"},
        {"id": 8, "file_name": "v2/8.jpg"},
        {"id": 9, "file_name": "v2/9.jpg"},
    ]
    rows = [(8, 0, 100), (8, 1, 300), (9, 0, 300), (9, 1, 100), (7, 0, 120)]
    people = [
        {"image_id": image, "track_id": track, "keypoints": pose(x, 17, 2).ravel().tolist()} for image, track, x in rows
    ]
    joints = read(save("a.json", {"images": images, "annotations": people}))
    assert joints[:, :, 0, 0].T.tolist() == [[100, 300, 120], [300, 100, 0]] and joints[..., 2].max() == 1
    results = [
        {"image_id": f"{frame}.jpg", "idx": [0.0], "keypoints": pose(frame, 17).ravel().tolist()}
        for frame in (20, 5, 10)
    ]
    assert read(save("b.json", results))[:, 0, 0, 0].tolist() == [5, 10, 0, 20]


def test_unusable_skeleton_files_are_skipped_with_their_reasons():
    def results(keypoints, frames=(0,)):
        return [{"image_id": frame, "keypoints": np.ravel(keypoints).tolist()} for frame in frames]

    for number in range(6):
        save(f"source/{'ab'[number % 2]}/{number}.json", results(pose(number, 17)))
    faults = {
        "cut.json": ('[{"image_id": 0, "keyp', "cut short"),
        "deep.json": ("[" * 100_000, "not COCO's"),
        "words.json": (results(["a"] * 51), "not equally many numbers"),
        "hands.json": (results(pose(0, 21)), "has 21 keypoints"),
        "other.json": (results(pose(0, 18)), "holds openpose18 skeletons, not coco skeletons"),
        "far.json": (results(pose(0, 17), (0, 1, 10**12)), "limit of 1,000,000"),
        "nobody.json": (results(pose(np.nan, 17)), "has no skeleton"),
        "cut.skeleton": (ntu_text([{1: body(0)}])[:-40], "cut short"),
        "many.skeleton": ("999999999999\n0\n", "cut short"),
    }
    for name, (content, _) in faults.items():
        save(f"source/a/{name}", content)
    ok(run("pack", "source", "data", "--max_skipped", 0.9))
    found = reasons("data")
    assert [name for name, (_, words) in faults.items() if words not in found.pop(f"a/{name}")] == [] and not found


def test_every_command_serves_skeletons():
    for number in range(8):
        write_openpose(
            f"source/{'ab'[number % 2]}/{number}", [[pose(number + number % 2 * 20 * time)] for time in range(6)]
        )
    rows = [f"{'ab'[number % 2]}/{number},{'ab'[number % 2]},{number // 2}" for number in range(8)]
    save("source/labels.csv", "\n".join(["path,label,person", *rows]))
    ok(run("pack", "source/labels.csv", "data", "--group_column", "person", "--val_share", 0))
    first, second = sorted(samples(Path("data"), "test"), key=lambda sample: int(sample.name[2:]))
    assert int(first.name[2:]) // 2 == int(second.name[2:]) // 2
    assert "openpose18 skeletons, without loss" in ok(run("inspect", "data")).out
    drawn = plain_decode(excerpt(second, Joints("openpose18")).video, "gray") > 128
    assert np.diff([frame.nonzero()[1].mean() for frame in drawn]).min() > 20

    ok(run(*fit_arguments("data", "run", *NO_WANDB, method="st-gcn")))
    score(checkpoint := last(Path("run")), Path("results"))
    assert "frames of openpose18 skeletons" in Path("results/report.html").read_text()
    ok(run("preview", "data", "--scale", "tiny", "--clips", 1))
    assert 0.005 < (np.asarray(Image.open("preview.png"))[14:, :128] > 0).mean() < 0.2
    tested = {row["video"]: float(row["score"]) for row in read_csv(Path("results/predictions.csv"))}
    result = run(
        "predict",
        "--ckpt_path",
        checkpoint,
        f"source/{first.name}",
        save("a.skeleton", ntu_text([{1: body(0)}])),
        "--json",
    )
    refused(result, "holds ntu skeletons, not openpose18 skeletons")
    assert json.loads(result.out)[0]["predictions"][0]["score"] == pytest.approx(tested[first.name], abs=1e-4)
    assert "00:00:00.200" in ok(run("predict", "--ckpt_path", checkpoint, f"source/{first.name}", "--timeline")).out
