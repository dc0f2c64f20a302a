"""Folders of frames, text lists, unlabelled videos, WebDataset tars, and telling them apart."""

import json
import pickle
import shutil

import pytest
import webdataset
from PIL import Image

from tests.support.helpers import (
    class_folders,
    counted,
    counting,
    labels_of,
    last,
    noise_video,
    ok,
    plain_decode,
    read_csv,
    read_json,
    refused,
    run,
    samples,
)


def frame_folder(folder, numbers, name="{}.png"):
    folder.mkdir(parents=True, exist_ok=True)
    for number, pixels in zip(numbers, counting(numbers), strict=True):
        Image.fromarray(pixels).save(folder / name.format(number))
    return folder


def test_folders_of_frames_keep_the_order_of_their_numbers(tmp_path):
    frame_folder(tmp_path / "frames/train/jump/a", range(8, 13), "frame{}.PNG")
    frame_folder(tmp_path / "frames/train/run/b.1", range(1, 4), "img_{:05d}.jpg")
    frame_folder(tmp_path / "frames/train/run/b.1", range(1, 4), "flow_x_{:05d}.jpg")
    (tmp_path / "frames/train/run/b.1/notes.txt").touch()
    ok(run("pack", "frames", "data", "--frame_rate", 12))
    stored = {sample.name: sample for sample in samples(tmp_path / "data", "train")}
    assert {name: (*each.labels, counted(plain_decode(each.video))) for name, each in stored.items()} == {
        "train/jump/a": ("jump", [8, 9, 10, 11, 12]),
        "train/run/b.1": ("run", [1, 2, 3]),
    }
    assert stored["train/jump/a"].facts.fps == 12


def test_a_damaged_frame_or_two_sequences_skip_the_folder(tmp_path):
    for name in "abc":
        folder = frame_folder(tmp_path / "frames/train/run" / name, range(3), "{}.jpg")
    (folder / "1.jpg").write_bytes((folder / "1.jpg").read_bytes()[:-60])
    frame_folder(tmp_path / "frames/train/run/b", range(3), "depth{}.png")
    ok(run("pack", "frames", "data", "--max_skipped", 1))
    assert [row["reason"] for row in read_csv(tmp_path / "data/skipped.csv")] == [
        "holds several sequences of images (0.jpg and depth0.png)",
        "its frame 1.jpg is damaged, too large or not an image",
    ]


def test_images_among_videos_are_packed_only_when_asked(tmp_path):
    class_folders(tmp_path / "videos/train", count=1)
    frame_folder(tmp_path / "videos/train/run/stills", range(3))
    refused(run("pack", "videos", "data"), "1 of 3", "--format frames")
    assert "holds 2 train" in ok(run("pack", "videos", "data", "--max_skipped", 0.34)).out
    assert "--format frames" in read_csv(tmp_path / "data/skipped.csv")[0]["reason"]
    assert "holds 3 train" in ok(run("pack", "videos", "both", "--format", "frames")).out


@pytest.mark.parametrize("file_name", ["list.txt", "list.csv"])
def test_a_list_with_spaces_and_brackets_in_names_and_labels_from_one(tmp_path, file_name):
    names = ["my clip (1).mp4", "b [final] 2.avi", "c, the third.MP4", "#4.mp4"]
    for seed, name in enumerate(names):
        noise_video(tmp_path / "videos" / name, seed)
    (tmp_path / file_name).write_text("".join(f"{name} {n % 3 + 1}\r\n" for n, name in enumerate(names)) + "\n")
    ok(run("pack", "videos", "data", "--annotations", file_name, "--into", "train"))
    assert labels_of(tmp_path / "data") == {name: ("train", str(n % 3 + 1)) for n, name in enumerate(names)}
    assert read_json(tmp_path / "data/dataset.json")["classes"] == ["1", "2", "3"]


@pytest.mark.parametrize(
    "names", ["sit\nwalk on\nfall\n", "id,name\n2,fall\n0,sit\n1,walk on\n", '{"sit": 0, "walk on": 1, "fall": 2}']
)
def test_a_folder_of_lists_gives_the_splits_and_a_file_names_the_classes(tmp_path, names):
    for number in range(5):
        noise_video(tmp_path / "videos" / f"{number}.mp4", number)
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/my_train_list_videos.txt").write_text("0.mp4 0 2\n1.mp4 1\n2.mp4 2\n")
    (tmp_path / "lists/val.csv").write_text(f"{tmp_path / 'videos/3.mp4'} 1\n")
    (tmp_path / "lists/test.csv").write_text("4.mp4 -1\n")
    (tmp_path / "lists/label_map.txt").write_text(names)
    ok(run("pack", "videos", "data", "--annotations", "lists", "--classes", "lists/label_map.txt"))
    assert labels_of(tmp_path / "data") == {
        "0.mp4": ("train", "fall", "sit"),
        "1.mp4": ("train", "walk on"),
        "2.mp4": ("train", "fall"),
        str(tmp_path / "videos/3.mp4"): ("val", "walk on"),
        "4.mp4": ("unlabelled",),
    }
    assert read_json(tmp_path / "data/dataset.json")["classes"] == ["sit", "walk on", "fall"]
    (tmp_path / "lists/train2.txt").write_text("0.mp4 0\n")
    refused(run("pack", "videos", "other", "--annotations", "lists"), "train2.txt", "one for each split")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("take 1 9 3\nb 9 4\n", {("3",): list(range(9)), ("4",): list(range(10, 19))}),
        ("take 1 9 3 5\nb 9 4 6\n", {("3", "5"): list(range(9)), ("4", "6"): list(range(10, 19))}),
        ("take 1 0 4 3\nb 2 5 4\n", {("3",): [0, 1, 2, 3], ("4",): [12, 13, 14, 15, 16]}),
        (
            'original_vido_id video_id frame_id path labels\nx 0 0 take 1/0.png ""\nx 0 1 take 1/1.png "3,5"\n'
            'y 1 0 b/10.png "4"\n',
            {("3", "5"): list(range(9)), ("4",): list(range(10, 19))},
        ),
    ],
    ids=["frames", "several labels", "offsets", "every frame"],
)
def test_lists_of_frame_folders(tmp_path, text, expected):
    frame_folder(tmp_path / "frames/take 1", range(9))
    frame_folder(tmp_path / "frames/b", range(10, 19))
    (tmp_path / "list.txt").write_text(text)
    ok(run("pack", "frames", "data", "--annotations", "list.txt", "--into", "train"))
    assert {each.labels: counted(plain_decode(each.video)) for each in samples(tmp_path / "data", "train")} == expected


def test_unlabelled_videos_pack_and_are_predicted_but_not_trained_on(trained, toy_videos, tmp_path):
    videos = toy_videos / "val" / "moving left"
    assert "holds 3 unlabelled videos." in ok(run("pack", videos, "data")).out
    refused(run("fit", "--method", "tsn", "--data.root", "data"), "no labels")
    refused(run("test", "--ckpt_path", last(trained), "--data.root", "data"), "arnet predict")
    packed, files = (
        json.loads(ok(run("predict", "--ckpt_path", last(trained), "--json", *what)).out)
        for what in (["data"], sorted(videos.iterdir()))
    )
    assert [each["video"] for each in packed] == ["0001.mp4", "0003.mp4", "0005.mp4"]
    assert [each["predictions"] for each in packed] == [each["predictions"] for each in files]


def test_test_videos_without_classes_are_unlabelled(tmp_path):
    class_folders(tmp_path / "videos/train", count=1)
    noise_video(tmp_path / "videos/test/x.mp4", 9)
    (tmp_path / "list.csv").write_text("path,label,split\ntrain/run/1.mp4,run,train\ntest/x.mp4,,test\n")
    assert "holds 2 train, 1 unlabelled" in ok(run("pack", "videos", "data")).out
    assert "holds 1 train, 1 unlabelled" in ok(run("pack", "videos", "listed", "--annotations", "list.csv")).out


class Payload:
    def __reduce__(self):
        return open, ("unpickled", "w")


def write_tar(path, members):
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file, webdataset.TarWriter(file, encoder=False) as tar:
        for number, fields in enumerate(members):
            tar.write({"__key__": f"s{number}", **fields})
    return path


def test_webdataset_tars_keep_their_bytes_and_run_no_code(tmp_path):
    a, b, c = (noise_video(tmp_path / f"{seed}.mp4", seed, height=400, width=400).read_bytes() for seed in range(3))
    train = [{"mp4": a, "cls": b"3", "pyd": pickle.dumps(Payload())}, {"video.mp4": b, "json": b'{"label": 4}'}]
    write_tar(tmp_path / "tars/train-000.tar", [*train, {"txt": b"no video"}])
    write_tar(tmp_path / "tars/val/000.tar", [{"mp4": c, "cls": b"4\n"}])
    refused(run("pack", "tars", "data"), "1 of 4", "a sample without a video")
    ok(run("pack", "tars", "data", "--max_skipped", 0.25))
    stored = [*samples(tmp_path / "data", "train"), *samples(tmp_path / "data", "val")]
    assert {sample.name: (*sample.labels, sample.video) for sample in stored} == {
        "train-000.tar/s0": ("3", a),
        "train-000.tar/s1": ("4", b),
        "val/000.tar/s0": ("4", c),
    }
    assert read_csv(tmp_path / "data/skipped.csv") == [
        {"path": "train-000.tar/s2", "reason": "a sample without a video"}
    ]
    assert not (tmp_path / "unpickled").exists()
    ok(run("pack", "tars", "smaller", "--short_side", 64, "--max_skipped", 0.25))
    assert samples(tmp_path / "smaller", "val")[0].facts.height == 64


def test_bad_tars_are_refused(tmp_path):
    video = noise_video(tmp_path / "a.mp4").read_bytes()
    tar = write_tar(tmp_path / "a.tar", [{"mp4": video, "json": b'{"kind": "run", "fps": 30}'}] * 2)
    refused(run("pack", tar, "data"), "--label_column with one of kind, fps")
    ok(run("pack", tar, "data", "--label_column", "kind", "--into", "test"))
    whole = tar.read_bytes()
    for size in (whole.index(b"s1.json"), whole.index(video) + 100):
        tar.write_bytes(whole[:size])
        refused(run("pack", tar, "cut", "--label_column", "kind"), "a.tar is cut short")


def test_a_manifest_in_the_source_is_found_unless_class_folders_contradict_it(tmp_path):
    videos = class_folders(tmp_path / "videos", ["monday", "tuesday"], count=1)
    (videos / "durations.csv").write_text("file,seconds\nmonday/0.mp4,1\n")
    assert "2 classes" in ok(run("pack", videos, "by folder")).out
    (videos / "labels.csv").write_text("path,label,split\nmonday/0.mp4,run,train\ntuesday/1.mp4,run,test\n")
    refused(run("pack", videos, "data"), "labels.csv", "--format folders", "--annotations")
    ok(run("pack", videos, "by folder again", "--format", "folders"))

    shutil.rmtree(videos / "tuesday")
    (videos / "labels.csv").write_text("path,label,split\nmonday/0.mp4,run,train\n")
    ok(run("pack", videos, "data"))
    assert labels_of(tmp_path / "data") == {"monday/0.mp4": ("train", "run")}
    (videos / "labels.csv").unlink()
    refused(run("pack", videos, "other"), "durations.csv", "--label_column")


def test_a_faulty_manifest_is_not_passed_over_for_the_folders(tmp_path):
    videos = class_folders(tmp_path / "videos", ["monday", "tuesday"], count=1)
    (videos / "labels.csv").write_text("video_id,gesture\nmonday/0.mp4,run\n")
    refused(run("pack", videos, "data"), "labels.csv may hold other labels", "--annotations")
    refused(run("pack", videos, "data", "--format", "folders", "--group_column", "who"), "is for a manifest")


def test_no_list_or_row_of_missing_videos_is_dropped(tmp_path):
    noise_video(tmp_path / "videos/train/a.mp4")
    noise_video(tmp_path / "videos/validation/1/a.mp4", 1)
    (tmp_path / "train.txt").write_text("gone 0\nalso_gone 1\ntrain/a 1\n")
    (tmp_path / "val.txt").write_text("elsewhere/a.mp4 1\n")
    flags = ("--annotations", ".", "--max_skipped", 1)
    refused(run("pack", "videos", "data", *flags), "val split is empty")
    (tmp_path / "val.txt").write_text("a.mp4 1\n")  # in the folders of its split and class
    ok(run("pack", "videos", "data", *flags))
    assert labels_of(tmp_path / "data") == {"train/a.mp4": ("train", "1"), "validation/1/a.mp4": ("val", "1")}
    assert [row["path"] for row in read_csv(tmp_path / "data/skipped.csv")] == ["also_gone", "gone"]


def test_a_list_with_as_many_numbers_on_every_line_is_read_as_the_flags_say(tmp_path):
    (tmp_path / "list.txt").write_text(
        "".join(f"{noise_video(tmp_path / f'v {n}.mp4', n).name} 12 {n}\n" for n in range(3))
    )
    for out, flags, labels in [("a", ("--label_column", 3), ("2",)), ("b", ("--label_separator", " "), ("12", "2"))]:
        ok(run("pack", "list.txt", out, "--into", "test", *flags))
        assert labels_of(tmp_path / out)["v 2.mp4"] == ("test", *labels)


def test_frames_with_two_numbers_are_ordered_by_both_and_two_sequences_are_never_merged(tmp_path):
    frame_folder(tmp_path / "frames/dotted", range(8, 12), "cam1.{}.png")
    for folder, names in {"masks": ["{}.jpg", "{}.png"], "cameras": ["cam0_{}.png", "cam1_{}.png"]}.items():
        for name in names:
            frame_folder(tmp_path / "frames" / folder, range(3), name)
    ok(run("pack", "frames", "data", "--max_skipped", 1))
    assert [counted(plain_decode(each.video)) for each in samples(tmp_path / "data", "unlabelled")] == [[8, 9, 10, 11]]
    assert all("several sequences" in row["reason"] for row in read_csv(tmp_path / "data/skipped.csv"))


def test_a_tars_groups_stay_on_one_side(tmp_path):
    fields = [json.dumps({"label": n % 2, "person": n // 2}).encode() for n in range(20)]
    tar = write_tar(
        tmp_path / "a.tar",
        [{"mp4": noise_video(tmp_path / "a.mp4", n).read_bytes(), "json": fields[n]} for n in range(20)],
    )
    refused(run("pack", tar, "data", "--start_column", "t"), "does not apply to tars")
    ok(run("pack", tar, "data", "--group_column", "person"))
    sides = {(int(name.rpartition("s")[2]) // 2, split) for name, (split, _) in labels_of(tmp_path / "data").items()}
    assert (len(sides), len({split for _, split in sides})) == (10, 3)
