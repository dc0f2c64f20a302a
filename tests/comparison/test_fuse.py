import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

from tests.support.helpers import NO_WANDB, digests, fit_arguments, last, ok, read_csv, refused, run, score
from tests.support.simulated import scores_of, write_result


def fuse(*arguments):
    return json.loads(ok(run("fuse", "--out", "results/fused", *arguments, "--json")).out)


def saved(folder="results/fused"):
    with np.load(Path(folder, "scores.npz")) as content:
        return dict(content)


def stream(name, split, lead, random, count=400, **changes):
    """One network's results on a split: the true class leads the others by `lead` standard deviations."""
    labels = np.arange(count) % 5
    scores = softmax(random.normal(size=(count, 5)) + lead * np.eye(5)[labels], 1)
    facts = {"split": split, "dataset_fingerprint": split, "weights_fingerprint": name, "method": name} | changes
    return write_result(f"{split}/{name}", scores, labels, videos=[f"{split}/{n}" for n in range(count)], **facts)


def test_real_results_are_fitted_on_validation_and_compared(trained, tmp_path):
    checkpoint = last(trained)
    for name, flags in {"a": (), "b": ("--data.frames", 4)}.items():
        score(checkpoint, tmp_path / "r" / name, *flags)
        score(checkpoint, tmp_path / "val" / name, *flags, command="validate")
    report = fuse("r/a", "r/b", "--val", "val/b", "val/a", "--out", "r/fused", "--name", "both")
    fitted, (first, second) = report["fusion"]["fitted_on"], report["fusion"]["weights"]
    assert (fitted["results"], fitted["videos"]) == (["val/a", "val/b"], 7)
    assert np.allclose(saved("r/fused")["scores"], first * saved("r/a")["scores"] + second * saved("r/b")["scores"])
    rows = read_csv(Path("r/fused/predictions.csv"))
    assert report["metrics"]["top1"] == np.mean([row["label"] == row["predicted"] for row in rows])
    (table,) = json.loads(ok(run("compare", "r", "--baseline", "both", "--json")).out)["tables"]
    costs = {row["name"]: row["cost"]["gmacs"] for row in table["rows"]}
    assert costs["both"] == pytest.approx(costs["tsm test.frames=8"] + costs["tsm test.frames=4"])


@pytest.mark.proof
def test_fusing_a_models_streams_gives_the_model(toy, tmp_path):
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, method="two-stream")))
    whole = score(last(tmp_path / "run"), tmp_path / "whole")
    for name in ("rgb", "flow"):
        score(last(tmp_path / "run"), tmp_path / name, "--stream", name)
    assert fuse("rgb", "flow")["cost"]["gmacs"] == pytest.approx(whole["cost"]["gmacs"])
    assert np.allclose(saved()["scores"], saved("whole")["scores"], atol=1e-6)


def test_videos_and_classes_are_matched_by_name():
    write_result("a", [[0.8, 0.2], [0.6, 0.4]], [0, 1], videos=["x", "y"], classes=["run", "sit"], leaks=["x"])
    write_result("b", [[1.0, 0.0], [0.4, 0.6]], [0, 1], videos=["y", "x"], classes=["sit", "run"])
    report = fuse("a", "b", "--weights", 3, 1)
    assert np.allclose(saved()["scores"], [[0.75, 0.25], [0.45, 0.55]])
    assert (report["metrics"]["top1"], report["videos"]["leaked"], report["without_leaks"]["videos"]) == (1, 1, 1)
    assert "0.500  a (top1 50.00% alone)" in ok(run("fuse", "a", "b")).out
    assert np.allclose(saved()["scores"], [[0.7, 0.3], [0.3, 0.7]])


def test_a_fusion_keeps_what_any_member_knows_of_recordings_and_training():
    for name in "ab":
        write_result(name, *scores_of([1, 0, 1]), videos=list("xyz"), recordings=None)
    fuse("a", "b")
    assert "recordings" not in saved()
    midway = {"steps": 7, "finished": False}
    write_result("c", *scores_of([1, 1, 1]), videos=list("zyx"), recordings=["p", "p", "q"], training=midway)
    fuse("a", "c")
    assert saved()["videos"].tolist() == list("xyz") and saved()["recordings"].tolist() == list("xyy")
    assert "training had not finished" in ok(run("compare", "results")).out


def test_weights_come_from_validation_alone():
    random = np.random.default_rng(0)
    alone = [stream(name, "val", lead, random) for name, lead in {"good": 2, "fair": 1.2, "noise": 0}.items()]
    arguments = "test/good", "test/fair", "test/noise", "--val", "val/noise", "val/good", "val/fair"
    reports = []
    for leads in ((2, 1.2, 0), (0, 0, 3)):
        for name, lead in zip(("good", "fair", "noise"), leads, strict=True):
            stream(name, "test", lead, random)
        reports.append(fuse(*arguments))
    good, fair, noise = reports[0]["fusion"]["weights"]
    assert good > fair > noise and good + fair + noise == pytest.approx(1)
    assert reports[0]["fusion"] == reports[1]["fusion"]
    assert reports[0]["fusion"]["fitted_on"]["metrics"]["top1"] > alone[0]["metrics"]["top1"]


@pytest.mark.parametrize("benchmark", ["charades", "sports1m", "youtube8m", "epic100"])
def test_a_fusion_is_scored_by_its_benchmarks_rule(benchmark):
    random, parts = np.random.default_rng(0), ("verb", "noun") * (benchmark == "epic100")
    truth = np.hstack([np.eye(3)[random.integers(3, size=20)] for _ in range(2)])
    classes = [f"{part}/{n}" for part in ("verb", "noun") for n in range(3)]
    scores = {name: random.integers(0, 5, truth.shape) / 4 for name in "ab"}
    for split in ("val", "test"):
        facts = {
            "classes": classes,
            "parts": parts,
            "benchmark": benchmark,
            "split": split,
            "dataset_fingerprint": split,
        }
        facts["videos"] = [f"{split}{n}" for n in range(20)]
        for name in "ab":
            write_result(f"{split}/{name}", scores[name], truth, weights_fingerprint=name, **facts)
    expected = write_result("mean", (scores["a"] + scores["b"]) / 2, truth, **facts)["metrics"]
    expected.pop("clip_hit1", None)
    assert fuse("test/a", "test/b")["metrics"] == pytest.approx(expected)
    fitted = fuse("test/a", "test/b", "--val", "val/a", "val/b")
    ((metric, reached),) = fitted["fusion"]["fitted_on"]["metrics"].items()
    assert fitted["metrics"][metric] == pytest.approx(reached) and reached >= expected[metric] - 1e-6
    ok(run("compare", "test", "results/fused"))


def test_fusions_pool_over_seeds_but_ensembles_of_seeds_do_not():
    for seed in range(3):
        for method in ("tsn", "tsm"):
            write_result(f"{method}{seed}", *scores_of([1, 1, 0, seed % 2]), method=method, seed=seed)
        fuse(f"tsn{seed}", f"tsm{seed}", "--out", f"r/both{seed}")
    fuse("tsm0", "tsm1", "--out", "r/x")
    fuse("tsm0", "tsm2", "--out", "r/y")
    (table,) = json.loads(ok(run("compare", "r", "--json")).out)["tables"]
    runs = {row["name"].partition(" 2.")[0]: row["runs"] for row in table["rows"]}
    assert runs == {"tsn+tsm": 3, "tsm+tsm seeds=[0,1]": 1, "tsm+tsm seeds=[0,2]": 1}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"videos": ["0.mp4", "other.mp4"]}, "b lacks 1 of the videos that a scores: '1.mp4'"),
        ({"classes": ["class 0", "Class 1"]}, "classes that a scores: 'class 1'"),
        ({"classes": ["class 1", "class 0"]}, "give 0.mp4 different labels"),
        ({"split": "val"}, "scores the val split"),
        ({"dataset_fingerprint": "other"}, "one --data.root"),
        ({"benchmark": "ava"}, "AVA"),
        ({"weights_fingerprint": "a"}, "the same result"),
        ({"metrics": {"top1": 0.5}}, "was changed"),
    ],
)
def test_a_mismatch_is_refused_with_its_cause(changes, words):
    write_result("a", *scores_of([1, 1]))
    write_result("b", *scores_of([1, 1]), **changes)
    refused(run("fuse", "a", "b"), words)
    assert not Path("results").exists()


def test_bad_validation_results_weights_and_folders_are_refused(tmp_path):
    random = np.random.default_rng(0)
    for split in ("val", "test"):
        for name in "ab":
            stream(name, split, 1, random, 10)
    stream("later", "val", 1, random, 10, method="b")  # the same path, after more training
    stream("rgb", "val", 1, random, 10, weights_fingerprint="b", stream="rgb")
    before, both = digests(tmp_path), ("fuse", "test/a", "test/b")
    refused(run(*both, "--val", "test/a", "test/b"), "scores the test split")
    refused(run("fuse", "val/a", "val/b", "--val", "val/a", "val/b"), "where there is no test split", "flatter")
    for stranger in ("val/later", "val/rgb", "val/a"):
        refused(run(*both, "--val", "val/a", stranger), "checkpoint and stream of test/b")
    refused(run(*both, "--val", "val/a"), "each of the 2")
    refused(run(*both, "--val", "val/a", "val/b", "--weights", 1, 1), "not both")
    refused(run(*both, "--val", "val/a", "val/b", "--metric", "gap"), "no metric to fit 'gap'")
    refused(run(*both, "--weights", 1), "each of the 2")
    for weights in ((0, 0), (2, -1), (1, ".inf"), (1, ".nan")):
        refused(run(*both, "--weights", *weights), "--weights")
    refused(run(*both, "--out", "test/../test/b"), "one of the results")
    refused(run(*both, "--out", "val/a"), "holds the results of a checkpoint")
    refused(run(*both, "--out", "val/a/report.json"), "must be a folder")
    refused(run("fuse", "test/a"), "at least two")
    assert digests(tmp_path) == before
