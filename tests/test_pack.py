import hashlib
import json
import shutil
import signal
import subprocess
import tarfile
import time

import av
import numpy as np
import pytest
import webdataset
from helpers import ARNET, class_folders, noise_video, ok, plain_decode, read_csv, read_json, refused, run

from arnet.data.dataset import Split
from arnet.data.sources.listing import Entry, listing_of
from arnet.data.sources.splitting import with_splits


def labels_of(data):
    splits = read_json(data / "dataset.json")["splits"]
    return {sample.name: (name, *sample.labels) for name in splits for sample in samples(data, name)}


def samples(data, name):
    split = Split(data, name)
    return [split[position] for position in range(len(split))]


def digests(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).digest() for path in files}


def test_dataset_json_has_the_public_keys(toy):
    description = read_json(toy / "dataset.json")
    assert description["format_version"] == 1
    assert description["classes"] == ["moving left", "moving right"]
    assert {name: split["videos"] for name, split in description["splits"].items()} == {
        "train": 37,
        "val": 7,
        "test": 11,
    }
    assert (toy / "skipped.csv").read_text().splitlines() == ["path,reason"]


def test_webdataset_alone_reads_the_shards(toy):
    shards = [str(path) for path in sorted(toy.glob("train/*.tar"))]
    read = list(webdataset.WebDataset(shards, shardshuffle=False))
    assert len(read) == 37
    for sample in read:
        description = json.loads(sample["json"])
        assert description["labels"] == [description["video"].split("/")[1]]
        assert len(plain_decode(sample["mp4"])) == description["frames"]
    first_half = {json.loads(sample["json"])["labels"][0] for sample in read[:18]}
    assert len(first_half) == 2


@pytest.mark.parametrize("present", [["train"], ["Test"], ["Training", "validation"]])
def test_only_the_given_splits_are_packed(tmp_path, present):
    for name in present:
        class_folders(tmp_path / "videos" / name)
    ok(run("pack", "videos", "data"))
    expected = [{"Test": "test", "Training": "train", "validation": "val"}.get(name, name) for name in present]
    assert list(read_json(tmp_path / "data" / "dataset.json")["splits"]) == expected


def test_a_class_may_be_called_training(tmp_path):
    ok(run("pack", class_folders(tmp_path / "videos", ["training", "resting"]), "data"))
    assert read_json(tmp_path / "data" / "dataset.json")["classes"] == ["resting", "training"]


def test_a_made_split_is_stratified_and_keeps_relatives_together(tmp_path):
    videos = class_folders(tmp_path / "videos", count=10)
    for number in range(20):
        noise_video(videos / "dive" / f"v_dive_g{number // 4:02d}_c{number % 4:02d}.mp4", 100 + number)
    for original in list((videos / "run").iterdir()):
        shutil.copy(original, original.with_name(f"copy of {original.name}"))
    ok(run("pack", videos, "data"))
    ok(run("pack", shutil.copytree(videos, tmp_path / "moved"), "again"))

    placed = labels_of(tmp_path / "data")
    assert placed == labels_of(tmp_path / "again")
    assert set(placed.values()) == {
        (split, name) for split in ("train", "val", "test") for name in ("dive", "jump", "run")
    }
    assert [side for side, label in placed.values() if label == "jump"].count("train") == 8
    for name, where in placed.items():
        assert where == placed[name.replace("copy of ", "")]
        assert "dive" not in name or where == placed[name[:-6] + "00.mp4"]


def test_new_videos_move_no_training_video_into_the_test_split(tmp_path):
    def placed(count):
        entries = [Entry(tmp_path / f"{n}.mp4", f"{label}/{n}.mp4", (label,)) for label in "abc" for n in range(count)]
        return {entry.name: entry.split for entry in with_splits(listing_of(entries, tmp_path), 0.1, 0.1).entries}

    before, after = placed(100), placed(115)
    assert ("train", "test") not in {(split, after[name]) for name, split in before.items()}


def test_copies_across_a_given_split_are_named(tmp_path):
    for split in ("train", "test"):
        class_folders(tmp_path / "videos" / split, count=1)
    assert "test/run/1.mp4 = train/run/1.mp4" in ok(run("pack", "videos", "data")).err


def test_a_class_needs_a_usable_training_video(tmp_path):
    class_folders(tmp_path / "videos" / "train")
    noise_video(tmp_path / "videos" / "train" / "dive" / "a.mp4").write_text("broken")
    ok(run("pack", "videos", "data"))
    assert read_json(tmp_path / "data" / "dataset.json")["classes"] == ["jump", "run"]
    noise_video(tmp_path / "videos" / "test" / "dive" / "a.mp4")
    refused(run("pack", "videos", "other"), "No training video of the class 'dive'")


def test_the_index_holds_each_samples_labels_and_frame_count(toy):
    index, stored = np.load(toy / "test" / "index.npz"), samples(toy, "test")
    labels = np.split(index["classes"][index["labels"]], index["label_starts"][1:-1])
    assert [tuple(row) for row in labels] == [sample.labels for sample in stored]
    assert index["rows"]["frames"].tolist() == [sample.facts.frames for sample in stored]


def test_equal_file_names_with_dots_stay_two_samples(tmp_path):
    for seed, label in enumerate(["jump", "run"]):
        noise_video(tmp_path / "videos" / "train" / label / "take.2.final.MP4", seed)
    ok(run("pack", "videos", "data"))
    assert labels_of(tmp_path / "data") == {
        f"train/{label}/take.2.final.MP4": ("train", label) for label in ("jump", "run")
    }


def test_unusable_files_are_listed_with_their_reasons(tmp_path):
    videos = class_folders(tmp_path / "videos" / "train", count=20)
    (videos / "run" / "empty.mp4").touch()
    (videos / "run" / "text.mp4").write_text("not a video")
    (videos / "run" / "playlist.mp4").write_text("ffconcat version 1.0\nfile 20.mp4\n")
    shutil.copy(videos / "run" / "20.mp4", tmp_path)  # where the playlist would find it
    (videos / "run" / "link.mp4").symlink_to("nowhere")
    for ignored in ("notes.txt", "._20.mp4", "Thumbs.db"):
        (videos / "run" / ignored).write_text("x")
    noise_video(tmp_path / "videos" / "=stray.mp4")
    before = digests(tmp_path / "videos")

    assert "Skipped 5" in ok(run("pack", "videos", "data")).out
    assert {row["path"]: row["reason"] for row in read_csv(tmp_path / "data" / "skipped.csv")} == {
        "train/run/empty.mp4": "empty file",
        "train/run/text.mp4": "not a video, or its header is damaged",
        "train/run/playlist.mp4": "not a video, or its header is damaged",
        "train/run/link.mp4": "file not found",
        "'=stray.mp4": "not in a class folder",
    }
    assert digests(tmp_path / "videos") == before


@pytest.mark.parametrize(("short_side", "size"), [(24, (24, 30)), (256, (32, 40))])
def test_videos_shrink_but_never_grow_and_have_frequent_key_frames(tmp_path, short_side, size):
    ok(run("pack", class_folders(tmp_path / "videos" / "train", frames=30).parent, "data", "--short_side", short_side))
    sample = samples(tmp_path / "data", "train")[0]
    assert plain_decode(sample.video, "rgb24").shape == (30, *size, 3)
    (tmp_path / "stored.mp4").write_bytes(sample.video)
    with av.open(tmp_path / "stored.mp4") as container:
        assert np.flatnonzero([frame.key_frame for frame in container.decode(video=0)]).tolist() == [0, 8, 16, 24]


def test_keep_original_stores_the_source_bytes(tmp_path):
    ok(run("pack", class_folders(tmp_path / "videos" / "train").parent, "data", "--keep_original", "true"))
    stored = samples(tmp_path / "data", "train")
    assert [sample.video for sample in stored] == [
        (tmp_path / "videos" / sample.name).read_bytes() for sample in stored
    ]
    assert len(stored) == 6


def test_a_killed_pack_continues_to_the_same_bytes(tmp_path):
    videos = class_folders(tmp_path / "videos" / "train", count=2).parent
    long_video = noise_video(tmp_path / "long.mp4", frames=600, height=128, width=128)
    (videos / "test" / "run").mkdir(parents=True)
    for number in range(12):
        shutil.copy(long_video, videos / "test" / "run" / f"{number}.mp4")

    packing = subprocess.Popen([ARNET, "pack", videos, "data"])
    while packing.poll() is None and not list(tmp_path.glob("data/test/*.partial")):
        time.sleep(0.005)
    packing.kill()
    assert packing.wait() == -signal.SIGKILL
    assert not (tmp_path / "data" / "dataset.json").exists()
    assert not list(tmp_path.glob("data/test/*.tar"))
    refused(run("fit", "--method", "tsn", "--data.root", "data"), "arnet pack")
    refused(run("pack", class_folders(tmp_path / "other"), "data"), "unfinished")
    finished = (tmp_path / "data" / "train" / "000000.tar").stat().st_mtime_ns

    ok(run("pack", videos, "data"))
    ok(run("pack", videos, "unbroken"))
    assert (tmp_path / "data" / "train" / "000000.tar").stat().st_mtime_ns == finished
    assert digests(tmp_path / "data") == digests(tmp_path / "unbroken")


def test_many_videos_fill_several_valid_tars(tmp_path, monkeypatch):
    monkeypatch.setattr("arnet.data.pack.SHARD_VIDEOS", 4)
    ok(run("pack", class_folders(tmp_path / "videos" / "train", count=5).parent, "data"))
    members = []
    for shard in sorted(tmp_path.glob("data/train/*.tar")):
        with tarfile.open(shard) as tar:
            members.append(len(tar.getnames()))
    assert members == [8, 8, 4]
    assert len(labels_of(tmp_path / "data")) == 10


def test_another_dataset_or_folder_is_never_overwritten(tmp_path):
    videos = class_folders(tmp_path / "videos")
    ok(run("pack", videos, "data"))
    before = digests(tmp_path)
    ok(run("pack", videos, "data"))
    refused(run("pack", videos, "data", "--short_side", 16), "data", "another dataset")
    refused(run("pack", videos, videos), "not an empty folder")
    assert digests(tmp_path) == before
    (tmp_path / "data" / "train" / "000000.tar").unlink()
    refused(run("pack", videos, "data"), "000000.tar is missing")


def test_bad_sources_get_one_sentence(tmp_path):
    refused(run("pack", "nowhere", "data"), "nowhere", "does not exist")
    videos = class_folders(tmp_path / "videos" / "train").parent
    refused(run("pack", videos / "train" / "run", "data"), "no videos in class folders")
    refused(run("pack", videos, "data", "--format", "ucf1O1"), "Did you mean 'ucf101'")
    refused(run("pack", videos, "data", "--shortside", 3), "Did you mean '--short_side'")
    refused(run("pack", videos, "data", "--val_share", 0.3), "its own splits")
    refused(run("pack", tmp_path, "data"), "only the class 'videos'")
    (videos / "val").mkdir()
    refused(run("pack", videos, "data"), "val split is empty")
    noise_video(videos / "val" / "runn" / "a.mp4")
    refused(run("pack", videos, "data"), "unknown class 'runn'", "Did you mean 'run'")
    assert not (tmp_path / "data").exists()


def test_a_split_of_unusable_files_fails_until_they_are_mended(tmp_path):
    videos = class_folders(tmp_path / "videos" / "train").parent
    broken = noise_video(videos / "test" / "run" / "a.mp4")
    broken.write_text("broken")
    refused(run("pack", videos, "data"), "test split is empty", "a.mp4")
    noise_video(broken)
    ok(run("pack", videos, "data"))
    assert len(labels_of(tmp_path / "data")) == 7


CLEAN = {"a b.mp4": ("train", "jump", "run"), "sub/c.mp4": ("train", "run"), "d.mp4": ("test", "jump")}


@pytest.mark.parametrize(
    "text",
    [
        "path,label,split\na b.mp4,jump;run,train\nsub/c.mp4,run,train\nd.mp4,jump,test\n",
        '\ufeffMy videos\r\n\r\nSplit;Video Path;Labels\r\nTRAIN;a b.mp4;"run; jump"\r\n;;\r\nTrain;sub\\c.mp4;run\r\n'
        "testing;./d.mp4;jump\r\n",
        "file\tclass\tset\na b.mp4\trun|jump\ttrain\nsub/c.mp4\t run \ttrain\nd.mp4\tjump\ttest",
        'video, labels, split\na b.mp4, "jump, run", train\nsub/c.mp4, run, train\nd.mp4, jump, test\n',
        ",path,label,split\n0,a b.mp4,\"['jump', 'run']\",train\n1,sub/c.mp4,['run'],train\n2,d.mp4,['jump'],test\n",
        "path,label,split\na b.mp4,jump,train\nsub/c.mp4,run,train\nd.mp4,jump,test\na b.mp4,run,train\n",
    ],
)
def test_a_manifest_reads_alike_however_it_was_saved(tmp_path, text):
    for seed, name in enumerate(CLEAN):
        noise_video(tmp_path / "videos" / name, seed)
    (tmp_path / "videos" / "labels.csv").write_text(text, newline="")
    ok(run("pack", "videos/labels.csv", "data"))
    assert labels_of(tmp_path / "data") == CLEAN
    assert read_json(tmp_path / "data" / "dataset.json")["multi_label"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,kind\na,run\n", "header row"),
        ("path,label\na.mp4,1\nb.mp4,#N/A\n", "line 3 has '#N/A' where a label should be"),
        ("path,label\n", "lists no videos"),
        ("path,label\na.mp4,run\nb.mp4,\n", "line 3: b.mp4 has no label"),
        ("path,label\na.mp4,run,jump\n", "line 2 has more cells"),
        ("path,label\na.mp4,run\nb.mp4,Run\n", "differ only in case"),
        ('path,label\na.mp4,run\nb.mp4,"run,jump"\n', "--label_separator ','"),
        ("path,label\na.mp4,1\nb.mp4,2\nc.mp4,1 2\n", "--label_separator ' '"),
        ("path,label,split\na.mp4,run,train\na.mp4,run,test\n", "both the train and the test"),
        ("path,label,split\na.mp4,run,holdout\n", "'holdout'"),
        ("path,label,start,end\na.mp4,run,0,1\n", "whole files"),
        ('path,label\na.mp4,"run\nb.mp4,jump\n', "not a valid CSV"),
    ],
)
def test_an_ambiguous_manifest_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "labels.csv").write_text(text)
    refused(run("pack", ".", "data", "--annotations", "labels.csv"), "labels.csv", cause)


def test_numbers_that_a_spreadsheet_reformatted_stay_the_same_classes(tmp_path):
    for seed, name in enumerate("abcde"):
        noise_video(tmp_path / f"{name}.mp4", seed)
    (tmp_path / "labels.csv").write_text(
        "path,label\na.mp4,1\nb.mp4,1.0\nc.mp4,1.2E+01\nd.mp4,12\ne.mp4,007\nTotal,33\n"
    )
    ok(run("pack", "labels.csv", "data"))
    assert read_json(tmp_path / "data" / "dataset.json")["classes"] == ["007", "1", "12"]


def test_ucf101_follows_its_official_lists(shared, tmp_path):
    ucf9, lists = shared / "data" / "ucf9", tmp_path / "lists"
    lists.mkdir()
    shutil.copy(ucf9 / "ucfTrainTestlist" / "classInd.txt", lists)
    expected = {}
    for side in ("train", "test"):
        lines = (ucf9 / "ucfTrainTestlist" / f"{side}list02.txt").read_bytes().splitlines(keepends=True)[::90]
        (lists / f"{side}list02.txt").write_bytes(b"".join(lines))
        expected |= {line.split()[0].decode(): (side, line.split(b"/")[0].decode()) for line in lines}
    ok(run("pack", ucf9, "data", "--format", "ucf101", "--annotations", lists, "--split", 2))
    assert labels_of(tmp_path / "data") == expected
    description = read_json(tmp_path / "data" / "dataset.json")
    assert (description["benchmark"], list(description["splits"])) == ("ucf101", ["train", "test"])
    assert description["classes"] == sorted({label for _, label in expected.values()})

    printed = ok(run("fit", "--method", "tsn", "--data.root", "data", "--print_config")).out
    assert "recipe: ucf101" in printed and "reference_batch: 128" in printed
    refused(run("pack", ucf9, "other", "--format", "ucf101", "--annotations", lists), "trainlist01.txt")
