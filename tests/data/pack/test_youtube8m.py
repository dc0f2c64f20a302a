"""YouTube-8M's files, written here byte by byte from the formats' definitions, and its metric."""

import struct
from pathlib import Path

import numpy as np
import pytest
import torch

from arnet.core.labels import LabelSpace
from arnet.core.scoring import Scoring
from arnet.data.inputs.features import read_features
from arnet.data.pack.tfrecords import crc32c
from arnet.metrics.average_precision import GlobalAveragePrecision
from arnet.metrics.evaluation import metric_names
from tests.support.helpers import NO_WANDB, fit_arguments, labels_of, last, ok, read_json, refused, run, samples, score

VOCABULARY = 'Index,TrainVideoCount,Name,WikiDescription\n1,5,Car,"A car, too"\n0,9,Game,\n2,1,,\n3,1,Car,\n'


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, content):
    return varint(number << 3 | 2) + varint(len(content)) + content


def named(name, content):
    return field(1, field(1, name.encode()) + field(2, content))


def example(name, labels, steps):
    context = named("id", field(1, field(1, name.encode())))
    context += named("labels", field(3, field(1, b"".join(map(varint, labels)))))
    lists = b"".join(
        named(key, b"".join(field(1, field(1, field(1, step.tobytes()))) for step in part))
        for key, part in (("audio", steps[:, 1024:]), ("rgb", steps[:, :1024]))
    )
    return field(1, context) + field(2, lists)


def write_records(path, contents):
    def checked(content):
        crc = crc32c(content)
        return content + struct.pack("<I", (((crc >> 15) | (crc << 17)) + 0xA282EAD8) % 2**32)

    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(b"".join(checked(struct.pack("<Q", len(each))) + checked(each) for each in contents))


def noise(seed, steps=3):
    return np.random.default_rng(seed).integers(0, 256, (steps, 1152), np.uint8)


def test_crc32c_gives_the_standard_check_values():
    assert crc32c(b"123456789") == 0xE3069283
    assert [crc32c(each) for each in (bytes(32), b"\xff" * 32, bytes(range(32)))] == [  # RFC 3720, B.4
        0x8A9136AA,
        0x62A8AB43,
        0x46DD794E,
    ]


def test_records_become_named_dequantised_samples(tmp_path):
    steps = noise(0)
    steps[1, [0, 1, 1024]] = 0, 255, 128
    write_records("yt/train00.tfrecord", [example("aa", [0, 1], steps), example("bb", [2, 3], noise(1))])
    write_records("yt/validate00.tfrecord", [example("cc", [1], steps)])
    write_records("yt/test00.tfrecord", [example("dd", [], noise(2))])
    assert "numbers" in ok(run("pack", "yt", "numbered")).out
    assert read_json(tmp_path / "numbered" / "dataset.json")["classes"] == ["0", "1", "2", "3"]

    Path("yt/vocabulary.csv").write_text(VOCABULARY)
    ok(run("pack", "yt", "data"))
    assert labels_of(tmp_path / "data") == {
        "aa": ("train", "Game", "Car (1)"),
        "bb": ("train", "2", "Car (3)"),
        "cc": ("val", "Car (1)"),
        "dd": ("unlabelled",),
    }
    features = read_features(samples(tmp_path / "data", "train")[0], np.array([[1, 1]]))
    assert features.shape == (1, 1152, 2, 1, 1)
    assert features[0, [0, 1, 1024], 0].ravel() == pytest.approx([-1.9921875, 2.0078125, 0.0156556], abs=1e-6)
    assert read_json(tmp_path / "data" / "dataset.json")["splits"]["val"]["leaked"] == 1
    assert "1152x1x1 features, the last 128 channels being sound" in ok(run("inspect", "data")).out


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_bad_files_are_named_and_packing_goes_on_once_they_are_mended(tmp_path):
    path, good = Path("yt/train00.tfrecord"), example("aa", [0], noise(0))
    write_records(path, [good, good])
    whole, second = path.read_bytes(), len(good) + 16

    def flipped(place):
        return whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]

    damage = [(whole[:-1], "cut"), (whole[: second + 5], "cut"), (flipped(second), "damaged"), (flipped(-9), "damaged")]
    for content, word in damage:
        path.write_bytes(content)
        refused(run("pack", "yt", "data"), path, word, f"byte {second}")
    Path("names.csv").write_text(VOCABULARY)
    for content, words in {
        b"\xff" * 9: "not a SequenceExample",
        field(1, named("mean_rgb", b"")): "frame-level",
        example("aa", [0], noise(0)[:, :1100]): "128 of audio",
        example("aa", [4], noise(0)): "label 4",
    }.items():
        write_records(path, [content])
        refused(run("pack", "yt", "data", "--annotations", "names.csv"), path, words)
    refused(run("pack", "yt", "data", "--annotations", path), path)
    assert not (tmp_path / "data" / "dataset.json").exists()
    path.write_bytes(whole)
    assert "2 train" in ok(run("pack", "yt", "data")).out


def test_gap_counts_the_true_labels_that_miss_the_top():
    scores = torch.tensor([[0.9, 0.6, 0.1], [0.8, 0.2, 0.7]])
    truth = torch.tensor([[1, 0, 1], [0, 0, 1]])
    # The top two of each, pooled: hit, miss, hit, miss. The third true label is not among them.
    assert GlobalAveragePrecision(2)(scores, truth).item() == pytest.approx((1 + 2 / 3) / 3)
    assert GlobalAveragePrecision()(scores, truth).item() == pytest.approx((1 + 2 / 3 + 3 / 6) / 3)
    assert metric_names(LabelSpace(("a", "b"), True), Scoring.of("youtube8m").rule)[0] == "gap"


@pytest.mark.proof
def test_loupe_learns_one_label_from_the_pictures_and_another_from_the_sound(tmp_path):
    for split, seeds in (("train", range(32)), ("validate", range(32, 48))):
        records = []
        for seed in seeds:
            steps, seen, heard = noise(seed) // 4, seed % 2, seed // 2 % 2
            steps[:, 512 * seen : 512 * seen + 512] += 128
            steps[:, 1024 + 64 * heard : 1088 + 64 * heard] += 128
            records.append(example(str(seed), [seen, 2 + heard], steps))
        write_records(f"yt/{split}0.tfrecord", records)
    ok(run("pack", "yt", "data", "--format", "YouTube-8M"))
    flags = ("--data.frames", 3, "--optimizer.lr", 0.01, "--trainer.check_val_every_n_epoch", 20)
    ok(run(*fit_arguments("data", "run", *NO_WANDB, *flags, method="loupe", epochs=20)))
    metrics = score(last(tmp_path / "run"), tmp_path / "out")["metrics"]
    assert next(iter(metrics)) == "gap" and metrics["gap"] > 0.95
    refused(run("predict", "--ckpt_path", last(tmp_path / "run"), "video.mp4"), "cannot compute from a video")
