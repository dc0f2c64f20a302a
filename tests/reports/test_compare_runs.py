"""What results record of their videos' recordings and their run's progress, and what `compare` makes of it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from tests.support.helpers import NO_WANDB, fit_arguments, last, noise_video, ok, run, score
from tests.support.simulated import scores_of, write_result


def table(*arguments):
    (only,) = json.loads(ok(run("compare", *arguments, "--json")).out)["tables"]
    return only


def top1(*arguments):
    return table(*arguments)["rows"][0]["metrics"]["top1"]


def test_results_name_each_videos_recording(toy, trained, tmp_path):
    one, other = json.loads((toy / "dataset.json").read_text())["classes"]
    # All of a class's test videos are of one match, which only the training videos show not to be a general prefix.
    names = [f"train/{one}/a.mp4", f"train/{other}/b.mp4", f"test/{one}/match_clip1.mp4", f"test/{one}/match_clip2.mp4"]
    names += [f"test/{other}/{name}.mp4" for name in ("v_X_g01_c01", "v_X_g01_c02", "v_X_g02_c01")]
    for seed, name in enumerate(names):
        noise_video(tmp_path / "videos" / name, seed)
    ok(run("pack", "videos", "data"))
    score(last(trained), tmp_path / "r", "--data.root", "data", "--report_clips", 0)
    with np.load("r/scores.npz") as saved:
        found = {
            Path(video).stem: Path(of).stem for video, of in zip(saved["videos"], saved["recordings"], strict=True)
        }
    firsts = ["match_clip1", "match_clip1", "v_X_g01_c01", "v_X_g01_c01", "v_X_g02_c01"]
    assert found == dict(zip((Path(name).stem for name in names[2:]), firsts, strict=True))
    assert "The videos are from 3 recordings" in ok(run("compare", "r")).out


def test_repeats_of_a_clip_add_no_certainty():
    for method, right in (("tsm", np.arange(60) < 45), ("tsn", np.arange(60) < 40)):
        write_result(f"once/{method}", *scores_of(right), method=method)
        clips = scores_of(right.repeat(5))
        write_result(f"five/{method}", *clips, method=method, recordings=np.arange(60).repeat(5).astype(str))
        write_result(f"old/{method}", *clips, method=method, recordings=None)
    once, five, old = (top1(name, "--baseline", "tsn") for name in ("once", "five", "old"))
    assert five["interval"] == pytest.approx(once["interval"], abs=0.01)
    assert five["difference"]["interval"] == pytest.approx(once["difference"]["interval"], abs=0.01)
    assert np.ptp(old["interval"]) < np.ptp(five["interval"]) / 2
    assert "do not say which videos share a recording" in " ".join(table("old")["notes"])
    assert top1("old/tsm", "five/tsn", "--baseline", "tsn") == five


def test_one_recording_gives_no_interval_but_folds_of_one_each_do():
    right = [10, 10, 10, 10, 10, 10, 10, 0, 0]
    for fold, count in enumerate(right, 1):
        facts = {"videos": [f"{fold}/{n}" for n in range(10)], "recordings": ["actor"] * 10, "official_split": fold}
        write_result(f"r/{fold}", *scores_of(np.arange(10) < count), benchmark="weizmann", **facts)
    assert top1("r/1")["interval"] is None and "from one recording" in " ".join(table("r/1")["notes"])
    low, high = top1("r")["interval"]
    assert 0.3 < low < 0.5 and high > 0.94  # 7 of 9 give 0.46 to 0.95, and 70 of 90 would give 0.68 to 0.85


def test_an_unfinished_run_is_not_pooled_with_a_finished_one(trained, tmp_path):
    shutil.copytree(trained / "checkpoints", "run/checkpoints")
    for name in ("last", "best"):  # as another seed's run would be after 2 of its 3 epochs
        content = torch.load(path := f"run/checkpoints/{name}.ckpt", weights_only=True)
        content["arnet"]["config"]["seed_everything"], content["global_step"] = 1, 4
        content["loops"]["fit_loop"]["epoch_progress"]["total"].update(started=2, processed=2)
        torch.save(content, path)
    for name, folder in (("whole", trained), ("midway", tmp_path / "run")):
        report = score(folder / "checkpoints" / "best.ckpt", tmp_path / "r" / name, "--report_clips", 0)
    assert report["training"] == {"steps": 4, "finished": False}
    found = table("r")
    assert {row["name"] for row in found["rows"]} == {"tsm", "tsm at step 4"}
    assert "tsm at step 4: training had not finished" in " ".join(found["notes"])


@pytest.mark.proof
@pytest.mark.parametrize(
    ("flags", "finished"),
    [
        (("--trainer.max_steps", 2), True),
        (("--trainer.max_time", "00:00:00:03"), False),
        (
            (
                "--trainer.callbacks+",
                "EarlyStopping",
                "--trainer.callbacks.monitor",
                "val/top1",
                "--trainer.callbacks.stopping_threshold",
                2,
            ),
            True,
        ),
    ],
)
def test_what_counts_as_finished(toy, tmp_path, flags, finished):
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, *flags, epochs=1000)))
    training = score(last(tmp_path / "run"), tmp_path / "r")["training"]
    assert training["finished"] is finished and 0 < training["steps"] < 1000


@pytest.mark.proof
def test_an_extended_runs_best_checkpoint_has_the_new_length(toy, tmp_path):
    best = tmp_path / "run" / "checkpoints" / "best.ckpt"
    ok(run(*fit_arguments(toy, "run", *NO_WANDB)))
    early = shutil.copy(best, "early.ckpt")
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, epochs=2)))
    shutil.copy(early, best)  # as if the second epoch had been worse
    assert score(best, tmp_path / "r")["settings"]["trainer.max_epochs"] == 2
