"""Recordings and groups stay on one side of a split or count as leaks, and made splits are even."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import StratifiedGroupKFold

from arnet.data.pack.splitting import Shares, recording_names, with_splits
from arnet.data.sources.listing import Entry
from arnet.data.store.index import Profile, Record
from arnet.data.store.leaks import find_shared_footage, leaked_videos
from arnet.data.store.shards import Location
from arnet.data.video.footage import Footage, without_span
from arnet.data.video.signature import LENGTH
from tests.support.helpers import labels_of, noise_video, ok, read_json, run

SHARES = {"train": 0.7, "val": 0.1, "test": 0.2}


def profile(name, start=0):
    return Profile(1, 30, 2, 2, False, start, start, without_span(name), bytes(LENGTH))


def entry(name, group=None):
    """The folder is the class."""
    return Entry(Footage(Path(name)), name, (name.split("/")[0],), group=group)


def record(split, name, group=None, start=0):
    return Record(split, name, (name.split("/")[0],), profile(name, start), Location(0, 0, 0, 0), group)


def made(entries, shares=None, packed=()):
    placed = with_splits(entries, [profile(each.name) for each in entries], packed, shares or Shares())
    return {each.name: each.split for each in placed}


def recordings(names):
    return len(set(recording_names([record("train", name) for name in names])))


def leaks(train, test):
    records = [*(record("train", name) for name in train), *(record("test", name) for name in test)]
    return sorted(name for _, name in leaked_videos(find_shared_footage(records)))


def clips(prefix, count, first=0):
    return [f"{prefix}_clip{number}.mp4" for number in range(first, count)]


@pytest.mark.parametrize("others", [0, 2])
@pytest.mark.parametrize("recording", ["match77", "final"])
def test_a_recording_that_is_most_or_all_of_its_class_is_trained_on(recording, others):
    names = [name for match in range(10) for name in clips(f"walk/match{match}", 3)]
    names += clips(f"fall/{recording}", 18) + clips("fall/match78", others)
    placed = made(list(map(entry, names)))
    assert {split for name, split in placed.items() if recording in name} == {"train"}
    assert Counter(split for name, split in placed.items() if "walk" in name) == {"train": 24, "val": 3, "test": 3}


@pytest.mark.parametrize(
    "names",
    [
        ("GX010012.MP4", "GX020012.MP4", "gx110012.mp4"),
        ("GH010012.MP4", "GH020012_trim.mov", "2024 GH030012_clip2.mp4"),
        ("GOPR0012.MP4", "GP010012.MP4", "GP020012.MP4"),
        ("GHAA0012.MP4", "GHAA0013.MP4", "GHAA0014.MP4"),
        ("DJI_0012_001.MP4", "DJI_0012_002.MP4", "DJI_0012.MP4"),
        ("VID_20220110_121609_00_657.mp4", "VID_20220110_121609_10_657.mp4"),
        ("match1.mp4", "Match1_clip1.mp4", "match1.part2.mov", "match1.part3", "match1_000010_000020.mp4"),
        ("match1clip1.mp4", "match1 (part 2).mp4", "match1_pt3.mp4", "match1_Part4of9.mp4", "match1_subclip5.mp4"),
        ("match1_clip1_x264.mp4", "match1_10s-20s.mp4", "match1-00.00.10.000-00.00.20.000-seg2.mp4"),
    ],
)
def test_the_files_of_one_recording_are_known_in_any_class(names):
    paths = [f"{'ab'[place % 2]}/{name}" for place, name in enumerate(names)]
    assert recordings([*paths, "a/GX010013.MP4", "a/GOPR0013.MP4", "b/DJI_0013.MP4"]) == 4
    assert leaks(paths[:1], paths[1:]) == sorted(paths[1:])


@pytest.mark.parametrize(
    "names",
    [
        clips("a/video", 10) + clips("b/video", 20, 10),
        clips("a/my video", 10) + [f"b/{number}.mp4" for number in range(10)],
        clips("a/gym", 10) + clips("b/gym", 20, 10),
        clips("jumping/jump", 10) + clips("jumping/jumps_test", 10) + clips("run 2/Run-2", 10),
        clips("jump/saut", 10) + clips("run/course", 10),
        clips("jump/class1", 10) + clips("run/class2", 10),
        [f"{'ab'[number % 2]}/cam1_240501_1200{number:02d}.mp4" for number in range(20)],
        [f"{'ab'[number % 2]}/GX01{number:04d}.MP4" for number in range(20)],
    ],
)
def test_names_that_tell_no_recording(names):
    assert recordings(names) == len(names)
    assert leaks(names[::2] + names[1::4], names[3::4]) == []


def test_a_name_that_may_mean_several_recordings_is_no_leak():
    assert leaks(["a/GX010001.MP4", "a/GX020001.MP4"], ["b/camera 2/GX010001.MP4"]) == []
    assert leaks(["a/ann/take1_clip1.mp4"], ["a/bob/take1_clip1.mp4", "a/bob/take1_clip2.mp4"]) == []
    assert leaks(clips("a/indoor", 25) + clips("a/outdoor", 25), clips("a/indoor", 30, 25)) == []
    assert leaks(["a/take1_clip1.mp4"], ["b/take1_clip1.mp4"]) == ["b/take1_clip1.mp4"]


def test_folders_of_numbered_clips_are_recordings_if_there_are_many():
    def names(folders):
        return [f"a/match{folder}/clip{number}.mp4" for folder in range(folders) for number in range(3)]

    assert (recordings(names(5)), recordings(names(2))) == (5, 6)


@pytest.mark.parametrize("name", ["study1", "{}_v2"])
def test_a_name_that_the_whole_dataset_has_is_no_leak(name):
    names = [each for label in ("jump", "run") for each in clips(f"{label}/{name.format(label)}", 12)]
    assert leaks(names[::2], names[1::2]) == []


def test_such_a_name_is_one_recording_until_the_user_says_otherwise():
    for number in range(22):
        noise_video(Path(f"v/{'ab'[number % 2]}/study1_clip{number}.mp4"), number)
    assert re.search("(?s)holds 22 train.*study1.*--group_column none", ok(run("pack", "v", "one")).out)
    assert "18 train, 2 val, 2 test" in ok(run("pack", "v", "many", "--group_column", "none")).out


def test_group_values_outrank_names_and_a_benchmark_keeps_its_own_rule():
    records = [record("train", "a/match1_clip1.mp4", "ann"), record("val", "a/match1_clip2.mp4", "bob")]
    records += [record("test", "a/1.mp4", "ann"), record("test", "b/2.mp4", "bob"), record("test", "b/3.mp4", "cy")]
    findings = find_shared_footage(records)
    assert list(map(str, findings)) == [
        "group ann: a/match1_clip1.mp4 (train), a/1.mp4 (test)",
        "group bob: a/match1_clip2.mp4 (val), b/2.mp4 (test)",
    ]
    assert not any(finding.labels_differ for finding in findings)
    assert find_shared_footage(records, "ntu60-xview") == []


def layout(kind, seed):
    """300 clips of 3 equal classes, in 46 groups of unequal sizes."""
    random, labels = np.random.default_rng(seed), np.arange(300) % 3
    if kind == "people":
        return labels, random.choice(46, 300, p=random.dirichlet(np.full(46, 2)))
    if kind == "matches":
        odds = random.dirichlet(np.full(46, 0.3), 3)
        return labels, np.array([random.choice(46, p=odds[label]) for label in labels])
    odds = random.dirichlet(np.full(15, 2), 3)
    return labels, np.array([label + 3 * random.choice(15, p=odds[label]) for label in labels])


def split_of(labels, groups, seed=0):
    entries = [entry(f"{label}/{place}", str(groups[place])) for place, label in enumerate(labels)]
    return np.array(list(made(entries, Shares(SHARES["val"], SHARES["test"], seed)).values()))


def errors(labels, splits):
    """The largest distance from its share: of a class in a split, and of a split's size."""
    of_classes = [np.bincount(labels[splits == name], minlength=3) / 100 - share for name, share in SHARES.items()]
    return np.abs(of_classes).max(), np.abs(np.mean(of_classes, 1)).max()


@pytest.mark.parametrize("kind", ["people", "matches", "one class each"])
def test_a_grouped_split_is_as_even_as_scikit_learns(kind):
    ours, theirs = [], []
    for seed in range(10):
        labels, groups = layout(kind, seed)
        splits, by_folds = split_of(labels, groups), np.full(300, "train")
        assert len(set(zip(groups, splits, strict=True))) == len(set(groups))
        assert (splits == split_of(labels, groups)).all() and (splits != split_of(labels, groups, seed=1)).any()
        folds = StratifiedGroupKFold(10, shuffle=True, random_state=seed).split(labels, labels, groups)
        for name, (_, fold) in zip(["test", "test", "val"], folds, strict=False):
            by_folds[fold] = name
        ours.append(errors(labels, splits))
        theirs.append(errors(labels, by_folds))
    print(f"{kind}: class and size are off by {np.mean(ours, 0)}; by StratifiedGroupKFold, {np.mean(theirs, 0)}")
    assert (np.mean(ours, 0) <= np.mean(theirs, 0)).all() and (np.max(ours, 0) <= np.max(theirs, 0)).all()


def test_adding_videos_moves_few_of_the_old_ones():
    entries = [entry(f"{'ab'[number % 2]}/{number}") for number in range(220)]
    before, after = made(entries[:200]), made(entries)
    assert sum(before[name] != after[name] for name in before) <= 8


def test_a_class_of_few_groups_takes_nothing_from_the_others():
    entries = [entry(f"coarse/{number}", str(number % 2)) for number in range(100)]
    placed = made(entries + [entry(f"fine/{number}") for number in range(100)])
    assert Counter(split for name, split in placed.items() if "fine" in name) == {"train": 80, "val": 10, "test": 10}


def test_appended_videos_join_their_recording_and_are_otherwise_split_in_the_shares():
    packed = [record("test", f"old/{number}") for number in range(100)]
    packed += [
        record("test", "old/GX010001.MP4"),
        record("val", "old/GX010002.MP4"),
        record("test", "old/GX020002.MP4"),
    ]
    chapters = [entry("old/GX020001.MP4"), entry("old/GX030002.MP4")]
    placed = made(chapters + [entry(f"new/{number}") for number in range(50)], packed=packed)
    assert [placed.pop(each.name) for each in chapters] == ["test", "val"]
    assert Counter(placed.values()) == {"train": 40, "val": 5, "test": 5}


def test_every_label_of_multi_label_videos_is_held_out_in_its_share():
    marks = np.random.default_rng(0).random((400, 4)) < [0.6, 0.3, 0.1, 0.05]
    entries = [replace(entry(str(place)), labels=tuple(np.array([*"abcd"])[row])) for place, row in enumerate(marks)]
    splits = np.array(list(made(entries).values()))
    for name in ("val", "test"):
        assert np.abs(marks[splits == name].sum(0) - 0.1 * marks.sum(0)).max() <= 3


def test_pack_keeps_chapters_together_and_counts_those_that_an_append_parts(tmp_path):
    for number in range(20):
        noise_video(tmp_path / f"videos/{'ab'[number // 10]}/GX0{1 + number % 2}00{10 + number // 2}.MP4", number)
    printed = ok(run("pack", "videos", "data")).out
    assert "arnet divided each class at random" in printed and "Found 10 groups among the 20" in printed
    assert ok(run("pack", "videos", "data")).out == printed
    sides = {(name[-8:], split) for name, (split, _) in labels_of(tmp_path / "data").items()}
    assert Counter(split for _, split in sides) == {"train": 6, "val": 2, "test": 2}

    trained = min(end for end, split in sides if split == "train")
    noise_video(tmp_path / f"more/a/GX03{trained}", 99)
    result = ok(run("pack", "more", "data", "--append", "true", "--into", "test"))
    assert "The split is from --into test" in result.out and "1 held-out videos leak" in result.err
    assert read_json(tmp_path / "data/dataset.json")["splits"]["test"]["leaked"] == 1
    assert "Leaks across splits: 1\n  recording gx__" in ok(run("inspect", "data")).out


def test_a_group_on_both_sides_of_a_given_split_leaks(tmp_path):
    rows = [f"{noise_video(tmp_path / f'{n}.mp4', n).name},a,{'train' if n < 5 else 'test'},p{n % 6}" for n in range(7)]
    (tmp_path / "labels.csv").write_text("\n".join(["path,label,split,group", *rows]))
    result = ok(run("pack", "labels.csv", "data"))
    assert "The split is from" in result.out and "Found 6 groups among the 7" in result.out
    assert "group p0: 0.mp4 (train), 6.mp4 (test)" in result.err
    assert read_json(tmp_path / "data/dataset.json")["splits"]["test"]["leaked"] == 1
