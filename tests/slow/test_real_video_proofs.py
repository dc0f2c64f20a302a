"""Long checks on real videos. `make proofs` runs them, and prints the figures."""

import json
import random
import shutil
import time
from collections import Counter
from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from tests.support.helpers import last, ok, plain_decode, read_csv, run, score, spawn, write

pytestmark = pytest.mark.proof


@pytest.fixture(scope="module")
def at_small(shared, tmp_path_factory):
    """Gives a method's top-1 on nine UCF101 classes."""
    ucf9, folder = shared / "data" / "ucf9", tmp_path_factory.mktemp("ucf9")
    lists = ("--annotations", ucf9 / "ucfTrainTestlist", "--split", 1)
    ok(spawn("pack", ucf9, folder / "data", "--format", "ucf101", *lists))

    @cache
    def top1(method, seed=0):
        run_dir, start = folder / f"{method}-{seed}", time.perf_counter()
        flags = ("--data.root", folder / "data", "--run_dir", run_dir, "--seed_everything", seed)
        ok(run("fit", "--method", method, "--scale", "small", *flags))
        seconds = time.perf_counter() - start
        figure = score(last(run_dir), run_dir / "test")["metrics"]["top1"]
        print(f"{method}, seed {seed}: top-1 {figure:.1%}, fit {seconds:.0f} s")
        rows = read_csv(run_dir / "test" / "predictions.csv")[::10]
        said = ok(run("predict", "--ckpt_path", last(run_dir), "--json", *(ucf9 / row["video"] for row in rows)))
        assert [each["predictions"][0]["label"] for each in json.loads(said.out)] == [row["predicted"] for row in rows]
        return figure

    return top1


def test_small_scale_accuracy_of_tsn_and_tsm(at_small):
    tsn = (at_small("tsn") + at_small("tsn", 1)) / 2
    assert tsn >= 0.85
    assert abs(at_small("tsm") - tsn) <= 0.05


@pytest.mark.parametrize("method", ["actionvlad", "gsm", "lrcn", "i3d", "stm", "trn"])
def test_small_scale_accuracy_from_image_weights_is_near_the_baselines(at_small, method):
    assert at_small(method) >= at_small("tsn") - 0.08


def test_small_scale_accuracy_of_slowfast_from_random_weights(at_small):
    assert at_small("slowfast") >= 0.5  # the commonest class is under a sixth of the test


def test_inspect_finds_ucf9s_two_leaks_and_re_encoded_copies_and_nothing_else(shared, tmp_path):
    ucf9 = shared / "data" / "ucf9"
    ok(spawn("pack", ucf9, "data"))
    leaks = json.loads(ok(spawn("inspect", "data", "--json")).out)["leaks"]
    assert [[video["video"].split("_", 2)[2] for video in leak["videos"]] for leak in leaks] == [
        ["g23_c01.avi", "g03_c01.avi"],
        ["g16_c03.avi", "g04_c05.avi"],
    ]

    forms = {
        "320x240, MPEG-4": ((320, 240), 1, "mpeg4", {"b": "300000"}),
        "128x96, half the rate": ((128, 96), 2, "libx264", {"crf": "28"}),
        "96x72, CRF 30": ((96, 72), 1, "libx264", {"crf": "30"}),
        "80x60, CRF 38": ((80, 60), 1, "libx264", {"crf": "38"}),
    }
    videos = tmp_path / "videos"
    shutil.copytree(ucf9, videos / "originals", ignore=shutil.ignore_patterns("*.txt"))
    chosen = random.Random(1).sample(sorted(ucf9.glob("*/*.avi")), 100)
    for original in chosen:
        with av.open(original) as container:
            rate = container.streams.video[0].average_rate
        frames = plain_decode(original.read_bytes(), "rgb24")
        for form, (size, every, codec, options) in forms.items():
            pixels = np.stack([Image.fromarray(frame).resize(size) for frame in frames[::every]])
            write(videos / form / f"{original.stem}.mp4", pixels, codec, options, rate=rate / every)
    ok(spawn("pack", videos, "all", "--format", "unlabelled", "--keep_original", "true"))
    copies = json.loads(ok(spawn("inspect", "all", "--json")).out)["copies"]
    groups = [[Path(video["video"]) for video in group["videos"]] for group in copies]
    assert sum(len({path.stem for path in group}) - 1 for group in groups) == 5  # the five identical pairs
    with_original = [group for group in groups if any(path.parts[0] == "originals" for path in group)]
    found = Counter(path.parts[0] for group in with_original for path in group)
    print({form: found[form] for form in forms})
    assert found["320x240, MPEG-4"] >= 95
