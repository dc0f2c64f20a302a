"""A user's own torchmetrics metrics, in training and in reports."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from sklearn import metrics as sklearn
from torchmetrics import Metric
from torchmetrics.classification import MulticlassAUROC, MulticlassConfusionMatrix, MulticlassF1Score

import arnet
from arnet.core import experiments
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.modules.added_metrics import AddedMetrics
from tests.support.helpers import NO_WANDB, column, last, ok, read_json, refused, run, spawn

QUIET = {"wandb.mode": "disabled"}
F1 = {"class_path": "torchmetrics.classification.MulticlassF1Score", "average": "macro"}
THREE = LabelSpace(("a", "b", "c"))


class Count(Metric):
    """How many videos it was given."""

    higher_is_better = False

    def __init__(self):
        super().__init__()
        self.add_state("videos", torch.tensor(0), dist_reduce_fx="sum")

    def update(self, probabilities, labels):
        self.videos += len(labels)

    def compute(self):
        return self.videos


def saved(folder, without=()):
    with np.load(Path(folder, "scores.npz")) as content:
        rows = ~np.isin(content["videos"], without)
        return content["labels"][rows], content["scores"][rows]


def test_a_metric_in_the_settings_picks_the_checkpoint_and_is_in_its_report(toy):
    metrics = {"f1": F1, "hamming": {"class_path": "torchmetrics.HammingDistance"}}
    settings = QUIET | {"metrics": metrics, "monitor": "hamming", "trainer.max_epochs": 3}
    trained = arnet.fit(method="tsm", scale="tiny", data=toy, run_dir="run", settings=settings)
    hamming = [value for _, value in column(Path("run"), "val/hamming")]
    assert hamming == pytest.approx([1 - value for _, value in column(Path("run"), "val/top1")])
    assert arnet.evaluate(trained.best, "val", "val", QUIET).metrics["hamming"] == pytest.approx(min(hamming))

    report = arnet.evaluate(trained.last, "out", settings=QUIET, report_clips=0)
    labels, scores = saved("out")
    assert report.metrics["f1"] == pytest.approx(sklearn.f1_score(labels, scores.argmax(1), average="macro"))
    assert report.intervals["f1"][0] <= report.metrics["f1"] <= report.intervals["f1"][1]
    assert "f1" in report.fractions and "hamming" not in report.fractions
    assert arnet.compare("out", metric="f1").tables[0].rows[0].metrics["f1"].mean == report.metrics["f1"]
    assert "f1" not in arnet.evaluate(trained.last, "out", settings=QUIET, metrics={}, report_clips=0).metrics


def test_objects_equal_scikit_learn_without_the_leaks(trained, toy_videos):
    videos = shutil.copytree(toy_videos, Path("videos"))
    leaks = [f"test/moving {side}/copy.mp4" for side in ("left", "right")]
    for name in leaks:
        shutil.copy(videos / "train/moving left/0001.mp4", videos / name)
    arnet.pack(videos, "data")
    metrics = {"auroc": MulticlassAUROC(2), "count": Count()}
    report = arnet.evaluate(last(trained), "out", settings=QUIET, data="data", metrics=metrics, report_clips=0)
    labels, scores = saved("out", without=leaks)
    assert report.metrics["auroc"] == pytest.approx(sklearn.roc_auc_score(labels, scores[:, 1]))
    assert (report.metrics["count"], report.with_leaks.metrics["count"]) == (11, 13)
    assert "count               11.0000" in str(report) and "11.0000" in Path("out/report.html").read_text()
    assert not metrics["count"].update_called


def test_each_video_counts_once_on_two_processes(trained, tmp_path):
    Path("counting.py").write_text("from tests.modules.test_added_metrics import Count\n")
    metrics = json.dumps({"count": {"class_path": "counting.Count"}, "f1": F1})
    flags = "--out", "out", "--trainer.devices", 2, "--metrics", metrics, "--report_clips", 0, "--json"
    printed = json.loads(ok(spawn("test", "--ckpt_path", last(trained), *flags, *NO_WANDB)).out)
    labels, scores = saved("out")
    assert printed == read_json(tmp_path / "out/report.json") and printed["metrics"]["count"] == 11
    assert printed["metrics"]["f1"] == pytest.approx(sklearn.f1_score(labels, scores.argmax(1), average="macro"))


@pytest.mark.parametrize("class_path", ["own_metric.Count", "torchmetrics.text.Perplexity"])
def test_a_checkpoints_metric_needs_trust_unless_it_is_a_plain_one(class_path, trained):
    Path("own_metric.py").write_text("from tests.modules.test_added_metrics import Count\n")
    sys.modules.pop("own_metric", None)
    content = torch.load(last(trained), weights_only=True)
    content["arnet"]["config"]["metrics"] = {"count": {"class_path": class_path}}
    torch.save(content, "model.ckpt")
    test = "test", "--ckpt_path", "model.ckpt", "--out", "out", "--report_clips", 0, *NO_WANDB
    arnet.load("model.ckpt")
    refused(run(*test), class_path, f"--trust {class_path.rpartition('.')[0]}")
    assert "own_metric" not in sys.modules and not Path("out").exists()
    assert "count" not in json.loads(ok(run(*test, "--metrics", "{}", "--json")).out)["metrics"]
    if class_path == "own_metric.Count":
        assert json.loads(ok(run(*test, "--trust", "own_metric", "--json")).out)["metrics"]["count"] == 11


def test_a_metric_beside_a_method_file_trains_and_is_trusted_by_its_file(toy, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("mine").mkdir()
    Path("mine/beside_method.py").write_text("from tests.modules.test_added_metrics import Count\n")
    method = experiments.read("method", "tsm") | {"metrics": {"count": {"class_path": "beside_method.Count"}}}
    Path("mine/method.yaml").write_text(json.dumps(method))
    settings = QUIET | {"trainer.max_epochs": 1, "data.frames": 4, "data.size": 32}
    trained = arnet.fit("mine/method.yaml", scale="tiny", data=toy, run_dir="run", settings=settings)
    assert "val/count" in trained.metrics

    del sys.modules["beside_method"]
    sys.path.remove(str(Path("mine").resolve()))
    report = arnet.evaluate(trained.last, "out", settings=QUIET, trust=["mine/beside_method.py"], report_clips=0)
    assert report.metrics["count"] == 11


def test_multi_label_data_and_a_value_for_each_class():
    random = np.random.default_rng(0)
    scores, truth = random.random((30, 3)), random.integers(2, size=(30, 3))
    settings = {"f1": {"class_path": "torchmetrics.F1Score", "init_args": {"average": "none"}}}
    found = AddedMetrics(settings, LabelSpace(THREE.classes, True)).compute(torch.tensor(scores), torch.tensor(truth))
    expected = sklearn.f1_score(truth, scores > 0.5, average=None)
    assert found == pytest.approx(dict(zip(["f1_a", "f1_b", "f1_c"], expected, strict=True)))


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("torchmetrics.F1Score", "needs a class_path"),
        ({"class_path": "torchmetrics.F2Score"}, "cannot be imported"),
        ({"class_path": "torch.nn.ReLU"}, "must be a torchmetrics Metric"),
        (F1 | {"averge": "macro"}, "cannot be built.*averge"),
        (MulticlassF1Score(5), "probabilities of 3 classes"),
        (MulticlassConfusionMatrix(3), "must give a number"),
    ],
)
def test_a_metric_that_cannot_serve_is_refused_at_once(setting, words):
    with pytest.raises(ArnetError, match=words):
        AddedMetrics({"mine": setting}, THREE)


def test_a_name_that_is_taken_is_refused(trained):
    with pytest.raises(ArnetError, match="'top1' is one of this task's own"):
        arnet.evaluate(last(trained), "out", metrics={"top1": F1})
    assert not Path("out").exists()
