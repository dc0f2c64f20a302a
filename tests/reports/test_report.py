"""The one report that every evaluation writes, and its intervals."""

import tarfile
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy import stats

import arnet
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.metrics.evaluation import Evaluation, evaluate_classes
from arnet.metrics.scores import Scores
from arnet.reports.bootstrap import intervals_of
from tests.support.helpers import REPOSITORY, last, read_json
from tests.support.simulated import scores_of, write_result

QUIET = {"wandb.mode": "disabled"}


def compared_intervals(folder):
    (row,) = arnet.compare(folder).tables[0].rows
    return {name: summary.interval for name, summary in row.metrics.items()}


def test_evaluate_gives_the_report_that_it_writes_with_the_intervals_of_compare(trained, capsys):
    report = arnet.evaluate(last(trained), out="out", settings=QUIET | {"protocol": "2x1"}, report_clips=0)
    assert report == arnet.Report.read("out") and report.path == Path("out/report.json")
    assert (report.split, report.protocol.views, report.videos.evaluated, report.videos.leaked) == ("test", 2, 11, 0)
    assert read_json(report.path)["intervals"]["top1"] == list(report.intervals["top1"])
    assert report.intervals == compared_intervals("out")
    assert capsys.readouterr().out == ""


def test_a_loaded_module_is_validated_and_left_as_it_was(trained):
    module = arnet.load(last(trained))
    metrics = {"f1": {"class_path": "torchmetrics.F1Score"}}
    report = arnet.evaluate(module, "out", "val", QUIET, metrics=metrics, report_clips=0)
    assert (report.split, report.videos.evaluated) == ("val", 7) and "f1" in report.metrics
    assert module.evaluation is None and module.added_metrics is None


@pytest.mark.parametrize(("arguments", "words"), [({"split": "train"}, "split"), ({"report_clips": 101}, "0 to 100")])
def test_bad_arguments_are_named_as_python_spells_them(arguments, words):
    with pytest.raises(ArnetError, match=words) as raised:
        arnet.evaluate("any.ckpt", **arguments)
    assert "--" not in str(raised.value)


def test_a_fusion_resamples_recordings_whatever_the_order_of_its_videos():
    random = np.random.default_rng(0)
    truth, order = random.random((60, 4)) < 0.3, random.permutation(60)
    named = {"videos": [f"{n:02}" for n in order], "recordings": [f"{n // 3 * 3:02}" for n in order]}
    for name in "ab":
        write_result(name, random.random((60, 4)).round(1), truth, benchmark="charades", **named)
    report = arnet.fuse(["a", "b"], out="fused")
    assert report.fusion.weights == [0.5, 0.5] and report.intervals == compared_intervals("fused")

    scores = Scores(torch.arange(60), torch.rand(60, 4), torch.tensor(truth).long(), torch.zeros(0))
    space, by_name = LabelSpace(tuple("abcd"), True), np.argsort(order)
    shuffled = evaluate_classes(scores, space, "charades", named["videos"])
    ordered = evaluate_classes(scores.only(torch.tensor(by_name)), space, "charades", named["videos"])
    assert intervals_of(shuffled, named["recordings"]) == intervals_of(ordered, sorted(named["recordings"]))


def mean_interval(values, recordings):
    def means(scores, names=()):
        return {"error": float(scores.details.mean())}

    scores = Scores.of_details(torch.arange(len(values)), torch.tensor(values)[:, None])
    return intervals_of(Evaluation(scores, means(scores)), recordings, means)["error"]


def test_any_other_metric_gets_an_interval_near_students_over_recordings():
    values = np.random.default_rng(0).normal(-20, 5, 40)
    low, high = stats.t.interval(0.95, 39, values.mean(), stats.sem(values))
    found = mean_interval(values.repeat(9), np.arange(40).repeat(9))  # nine clips of each tell no more than one
    assert found == pytest.approx((low, high), abs=0.15 * (high - low))


def test_one_recording_rules_nothing_out():
    for name in "ab":
        write_result(name, *scores_of([1, 0, 1]), recordings=["same"] * 3)
    assert arnet.fuse(["a", "b"]).intervals["top1"] == (0, 1)
    assert mean_interval(np.array([3.0, 4.0]), ["same", "same"]) is None


def test_the_reports_of_every_released_format_are_read():
    for archive in (REPOSITORY / "tests" / "released").glob("format-*.tar.xz"):
        with tarfile.open(archive) as content:
            content.extractall(
                archive.name, [each for each in content if each.name.endswith("report.json")], filter="data"
            )
    paths = list(Path().rglob("report.json"))
    assert len({path.parts[0] for path in paths}) >= 5
    for path in paths:
        report, stored = arnet.Report.read(path), read_json(path)
        assert report.metrics and report.metrics.items() <= stored.get("metrics", stored.get("pretext")).items()
        assert report.fractions == list(stored.get("metrics", [])) and report.to_json().keys() >= stored.keys()
        assert f"{stored['videos']['evaluated']} of" in str(report)
