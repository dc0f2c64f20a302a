"""Depth and silhouettes: their files and their benchmarks."""

import io
import struct
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import webdataset
from PIL import Image

from arnet.core.errors import ArnetError
from arnet.data.inputs.arrays import read_array
from arnet.data.sources.lossless import matlab
from arnet.data.store.dataset import Description, Split
from arnet.data.video.container import UnusableVideoError
from tests.support.helpers import (
    digests,
    labels_of,
    noise_video,
    ok,
    read_csv,
    read_json,
    refused,
    run,
    samples,
)

ACTORS = "daria denis eli ido ira lena lyova moshe shahar".split()
INTO_TRAIN = ("--val_share", 0, "--test_share", 0)


def depth(seed, frames=5, height=9, width=12):
    return np.random.default_rng(seed).integers(0, 2**16, (frames, height, width), np.uint16)


def walker(speed, stray=0):
    """A moving block, and one pixel that tells people apart."""
    masks = np.zeros((8, 32, 48), np.uint8)
    for time, mask in enumerate(masks):
        mask[8:28, 4 + speed * time : 12 + speed * time] = 1
    masks[0, 0, stray] = 1
    return masks


def write_frames(folder, frames, suffix="png"):
    Path(folder).mkdir(parents=True)
    for number, frame in enumerate(frames, 8):
        Image.fromarray(frame).save(f"{folder}/{number}.{suffix}")


def write_mat(path, frames, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    scipy.io.savemat(path, {"depth": frames.transpose(1, 2, 0)}, **options)


def write_masks(path, **changes):
    masks = {
        f"{actor}_{label}": walker(speed, stray)
        for stray, actor in enumerate(ACTORS)
        for label, speed in (("walk", 1), ("run", 4))
    }
    fields = {name: frames.transpose(1, 2, 0) for name, frames in (masks | changes).items()}
    scipy.io.savemat(
        path, {"aligned_masks": {"daria_run": np.ones((3, 3, 3))}, "original_masks": fields}, do_compression=True
    )
    return masks


def stored(data):
    splits = read_json(Path(data, "dataset.json"))["splits"]
    return {sample.name: read_array(sample).frames for name in splits for sample in samples(Path(data), name)}


def reasons(data):
    return {row["path"]: row["reason"] for row in read_csv(Path(data, "skipped.csv"))}


def test_msr_depth_keeps_every_bit_and_trains_on_odd_subjects():
    frames = {
        f"a{action:02d}_s{subject:02d}_e01": depth(action * subject + action)
        for action in (2, 20)
        for subject in (1, 2, 10)
    }
    Path("bin").mkdir()
    for name, values in frames.items():
        write_mat(f"mat/depth/{name}_sdepth.mat", values, do_compression="s01" in name)
        Path(f"bin/{name}_sdepth.bin").write_bytes(struct.pack("<3i", 5, 12, 9) + values.astype("<i4").tobytes())
    for source in ("mat", "bin"):
        ok(run("pack", source, f"{source}-data", "--format", "MSRAction3D"))
        np.testing.assert_equal(stored(f"{source}-data"), frames)
    assert labels_of(Path("mat-data"))["a20_s10_e01"] == ("test", "pick up and throw")
    assert {record.group for record in Split(Path("mat-data"), "train").records()} == {"s01"}
    assert read_json(Path("mat-data/dataset.json"))["splits"] == read_json(Path("bin-data/dataset.json"))["splits"]
    with Path("mat-data/train/000000.tar").open("rb") as file:
        plain = next(
            webdataset.tariterators.group_by_keys(
                webdataset.tariterators.tar_file_expander([{"url": "", "stream": file}])
            )
        )
    assert np.load(io.BytesIO(plain["npz"]))["depth"].shape == (5, 9, 12)
    refused(run("pack", "mat", "other", "--format", "msr-action3d", "--flow"), "--flow is for video")
    refused(run("pack", "mat", "other", "--format", "msr-action3d", "--modality", "skeleton"), "a01_s01_e01_skeleton")


def test_weizmann_masks_leave_one_actor_out_and_only_equal_masks_are_copies():
    masks = write_masks("classification_masks.mat")
    result = ok(run("pack", ".", "data", "--format", "weizmann", "--split", 6))
    np.testing.assert_equal(stored("data"), masks)
    assert sorted(Split(Path("data"), "test").video_names) == ["lena_run", "lena_walk"]
    assert Split(Path("data"), "test").summary.leaked == 0 and "leak" not in result.err
    write_masks("copied.mat", lena_run=masks["ido_run"])
    assert (
        "ido_run (train) = lena_run (test)"
        in ok(run("pack", "copied.mat", "leaky", "--format", "weizmann", "--split", 6)).err
    )


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_folders_of_16_bit_frames_are_depth_without_a_flag(suffix):
    frames = {f"{label}/{number}": depth(number + len(label) * 9) for label in ("hop", "wave") for number in range(2)}
    for name, values in frames.items():
        write_frames(f"source/{name}", values, suffix)
    ok(run("pack", "source", "data", *INTO_TRAIN))
    np.testing.assert_equal(stored("data"), frames)
    before = digests(Path("data"))
    ok(run("pack", "source", "data", *INTO_TRAIN))
    assert digests(Path("data")) == before

    write_frames("source/hop/new", depth(99), suffix)
    ok(run("pack", "source", "data", "--append", "true"))
    np.testing.assert_equal(stored("data"), frames | {"hop/new": depth(99)})
    noise_video(Path("videos/hop/a.mp4"))
    refused(run("pack", "videos", "data", "--append", "true"), "depth sequences", "videos cannot be appended")
    write_frames("source/hop/colour", np.random.default_rng(0).integers(0, 255, (2, 8, 8, 3), np.uint8))
    refused(run("pack", "source", "mixed"), "16-bit frames", "colour")


@pytest.mark.parametrize("value", [np.uint8(1), np.uint8(255), True])
def test_folders_of_binary_frames_are_silhouettes_unless_video_is_asked_for(value):
    for label, speed in (("walk", 1), ("run", 4)):
        write_frames(f"source/{label}/a", walker(speed).astype(bool) * value)
    ok(run("pack", "source", "data"))
    np.testing.assert_equal(stored("data"), {"walk/a": walker(1), "run/a": walker(4)})
    ok(run("pack", "source", "video", "--short_side", 16))
    assert Description.read(Path("video")).packing.modality == "video"


def test_16_bit_frames_that_were_packed_as_video_stay_video_and_an_option_of_video_names_the_way():
    for label in ("hop", "wave"):
        write_frames(f"source/{label}/a", depth(len(label), height=16, width=16))
    refused(run("pack", "source", "data", "--short_side", 16), "--short_side is for video", "--modality video")
    ok(run("pack", "source", "data", "--modality", "video", *INTO_TRAIN))
    before = digests(Path("data"))
    ok(run("pack", "source", "data", *INTO_TRAIN))
    assert digests(Path("data")) == before
    write_frames("source/hop/b", depth(9, height=16, width=16))
    assert "3 train videos" in ok(run("pack", "source", "data", "--append", "true")).out


@pytest.mark.parametrize(
    ("colours", "modality"),
    [
        ([(255, 0, 0), (0, 255, 0)], "video"),
        ([(90, 90, 90), (255, 255, 255)], "video"),
        ([(128, 0, 0), (128, 0, 0)], "silhouette"),
        ([(2, 2, 2), (255, 255, 255)], "silhouette"),
    ],
)
def test_figures_that_differ_in_colour_keep_it(colours, modality):
    for speed, colour in enumerate(colours, 1):
        Path(f"source/class{speed}/a").mkdir(parents=True)
        for number, frame in enumerate(walker(speed)):
            image = Image.fromarray(frame)
            image.putpalette([0, 0, 0, *colour])
            image.save(f"source/class{speed}/a/{number}.png")
    ok(run("pack", "source", "data"))
    assert Description.read(Path("data")).packing.modality == modality


def test_a_manifest_cuts_an_array_into_spans_whose_overlap_is_a_leak():
    np.save("long.npy", whole := depth(0, frames=30))
    Path("labels.csv").write_text(
        "path,label,start,end,split\nlong.npy,a,0.1,0.2,train\nlong.npy,b,0.5,end,train\nlong.npy,b,0.4,0.6,test\n"
    )
    refused(run("pack", "labels.csv", "data"), "--modality depth or silhouette")
    ok(run("pack", "labels.csv", "data", "--modality", "depth"))
    expected = {"long.npy#t=0.1,0.2": whole[3:6], "long.npy#t=0.5,": whole[15:], "long.npy#t=0.4,0.6": whole[12:18]}
    np.testing.assert_equal(stored("data"), expected)
    assert Split(Path("data"), "test").summary.leaked == 1


def npz_claiming(shape):
    header, archive = io.BytesIO(), io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<u2", "fortran_order": False, "shape": shape})
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("depth.npy", header.getvalue())
    return archive.getvalue()


def test_unusable_arrays_are_skipped_with_their_reasons():
    for label in "ab":
        write_mat(f"source/{label}/good.mat", depth(ord(label)), do_compression=True)
    good, folder = Path("source/a/good.mat").read_bytes(), Path("source/a")
    (folder / "cut.mat").write_bytes(good[:-9])
    (folder / "hdf5.mat").write_bytes(b"MATLAB 7.3".ljust(600))
    (folder / "empty.npz").touch()
    (folder / "huge.npz").write_bytes(npz_claiming((2**20, 2**20, 2**10)))
    (folder / "a01_s01_e01_sdepth.bin").write_bytes(struct.pack("<3i", 2**30, 320, 240))
    np.save(folder / "pickle.npy", np.array([print], object))
    np.save(folder / "metres.npy", depth(0) / 1000)
    np.save(folder / "flat.npy", depth(0)[0])
    write_frames(folder / "sizes", [depth(0)[0], depth(0, width=7)[0]])
    write_frames(folder / "cut", depth(0))
    (folder / "cut/9.png").write_bytes((folder / "cut/9.png").read_bytes()[:90])
    ok(run("pack", "source", "data", "--modality", "depth", "--max_skipped", 0.9))
    expected = {
        "cut.mat": "cut short",
        "hdf5.mat": "-v7",
        "empty.npz": "empty",
        "huge.npz": "damaged",
        "pickle.npy": "plain numbers",
        "a01_s01_e01_sdepth.bin": "cut short",
        "metres.npy": "whole numbers",
        "flat.npy": "0 arrays",
        "sizes": "size",
        "cut": "9.png is damaged",
    }
    found = reasons("data")
    assert {
        name: words for name, words in expected.items() if words in found.pop(f"a/{name}")
    } == expected and not found

    sample = samples(Path("data"), "train")[0]
    for hostile in (
        replace(sample, video=npz_claiming((5, 9, 2**40))),
        replace(sample, facts=replace(sample.facts, frames=6)),
    ):
        with pytest.raises(ArnetError, match="The stored sample"):
            read_array(hostile)


def test_no_changed_byte_of_a_matlab_file_gives_another_error_and_none_inflates_without_bound(monkeypatch):
    scipy.io.savemat("a.mat", {"masks": {"one": walker(1)[:2, :2, :2], "text": "x"}, "scalar": 2.5})
    content, outcomes = Path("a.mat").read_bytes(), set()
    np.testing.assert_equal(matlab.read_matlab(content), {"masks.one": walker(1)[:2, :2, :2], "scalar": [[2.5]]})
    for place in range(120, len(content)):
        for value in (0, 1, 14, 15, 255):
            try:
                outcomes.add(type(matlab.read_matlab(content[:place] + bytes([value]) + content[place + 1 :])))
            except UnusableVideoError:
                outcomes.add(UnusableVideoError)
    assert outcomes == {dict, UnusableVideoError}
    bomb = zlib.compress(bytes(2**22))
    monkeypatch.setattr(matlab, "MOST_BYTES", 2**20)
    with pytest.raises(UnusableVideoError, match="limit of 1 MiB"):
        matlab.read_matlab(content[:128] + struct.pack("<II", 15, len(bomb)) + bomb)


def test_real_matlab_files_read_as_scipy_reads_them(shared):
    path = shared / "data/msr-action3d/depth/a01_s01_e01_sdepth.mat"
    np.testing.assert_equal(matlab.read_matlab(path.read_bytes())["depth"], scipy.io.loadmat(path)["depth"])


@pytest.mark.proof
def test_the_real_masks_and_depth_pack_whole_and_without_leaks(shared):
    ok(run("pack", shared / "data/weizmann", "masks", "--format", "weizmann", "--split", 6))
    theirs = scipy.io.loadmat(shared / "data/weizmann/original_masks.mat", simplify_cells=True)["original_masks"]
    np.testing.assert_equal(stored("masks"), {name: masks.transpose(2, 0, 1) for name, masks in theirs.items()})
    ok(run("pack", shared / "data/msr-action3d", "depth", "--format", "msr-action3d"))
    for data, counts in {"masks": [80, 13], "depth": [283, 273]}.items():
        splits = Description.read(Path(data)).splits.values()
        assert [(each.videos, each.leaked, each.skipped) for each in splits] == [(count, 0, 0) for count in counts]
