"""Each benchmark's rule, against a computation that shares no code with arnet's."""

import itertools
import json
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

import arnet
from arnet.core import experiments
from arnet.core.labels import LabelSpace
from arnet.core.scoring import Scoring
from arnet.metrics.evaluation import evaluate_classes, metric_names
from arnet.metrics.scores import Scores
from tests.support.helpers import (
    NO_WANDB,
    fit_arguments,
    last,
    noise_video,
    ok,
    read_csv,
    read_json,
    refused,
    run,
    score,
)
from tests.support.simulated import scores_of, write_result

CLASSES = tuple("abcdefg")
SEEDS, VIDEOS = st.integers(0, 10**6), st.integers(1, 40)


def figures(probabilities, truth, rule, space=None, names=()):
    truth = torch.as_tensor(truth).long()
    space = space or LabelSpace(CLASSES[: len(probabilities[0])], truth.ndim == 2)
    scores = Scores(torch.arange(len(truth)), torch.as_tensor(probabilities).float(), truth, torch.zeros(len(truth)))
    return evaluate_classes(scores, space, rule, names).metrics


def drawn(seed, videos):
    """Scores with many ties, a class that is absent, and videos without labels."""
    rng = np.random.default_rng(seed)
    truth = rng.random((videos, 7)) < [0.3, 0.3, 0, 0.1, 0.1, 0.2, 0.05]
    truth[0, 0] = True
    return rng.integers(0, 5, (videos, 7)) / 4, truth, [f"video {n:02}" for n in rng.permutation(videos)]


def precisions_at_hits(scores, truth, names, interpolate=False):
    hits = [is_true for _, _, is_true in sorted(zip(-scores, names, truth, strict=True))]
    at_rank = [sum(hits[: rank + 1]) / (rank + 1) for rank in range(len(hits))]
    return [max(at_rank[rank:]) if interpolate else at_rank[rank] for rank in range(len(hits)) if hits[rank]]


def hit_rate(probabilities, truth, count):
    top = (sorted(range(len(row)), key=lambda place, row=row: -row[place])[:count] for row in probabilities)
    return np.mean([any(true[places]) for places, true in zip(top, truth, strict=True)])


@given(SEEDS, VIDEOS)
def test_hit_at_k(seed, videos):
    probabilities, truth, _ = drawn(seed, videos)
    ours = figures(probabilities, truth, "hit")
    assert [ours["hit1"], ours["hit5"]] == pytest.approx([hit_rate(probabilities, truth, k) for k in (1, 5)])


@given(SEEDS, VIDEOS)
def test_charades_ranks_ties_singly_and_is_blind_to_videos_without_labels(seed, videos):
    probabilities, truth, names = drawn(seed, videos)
    kept = truth.any(1)
    each = [precisions_at_hits(probabilities[kept, n], truth[kept, n], np.array(names)[kept]) for n in range(7)]
    ours = figures(probabilities, truth, "charades", names=names)
    assert ours["map"] == pytest.approx(np.mean([np.mean(found) for found in each if found]))

    untied = np.random.default_rng(seed).permutation(videos * 7).reshape(videos, 7) / (videos * 7)
    theirs = [average_precision_score(truth[kept, n], untied[kept, n]) for n in np.flatnonzero(truth.any(0))]
    assert figures(untied, truth, "charades")["map"] == pytest.approx(np.mean(theirs))


@given(SEEDS, VIDEOS)
def test_activitynet_interpolates(seed, videos):
    probabilities, truth, names = drawn(seed, videos)
    each = [precisions_at_hits(probabilities[:, n], truth[:, n], names, interpolate=True) for n in range(7)]
    ours = figures(probabilities, truth, "activitynet", names=names)
    assert ours["map"] == pytest.approx(np.mean([np.mean(found) for found in each if found]))
    assert ours["hit3"] == pytest.approx(hit_rate(probabilities, truth, 3))


def test_miss_hit_hit_miss_under_each_rule():
    probabilities, truth = [[0.9, 0], [0.8, 0], [0.7, 0], [0.6, 0]], [[0, 0], [1, 0], [1, 0], [0, 0]]
    maps = [figures(probabilities, truth, rule)["map"] for rule in ("map", "activitynet", "charades")]
    assert maps == pytest.approx([7 / 12, 2 / 3, 1])


@given(SEEDS, VIDEOS)
def test_map_of_single_label_data_is_one_class_against_the_rest(seed, videos):
    probabilities, labels = drawn(seed, videos)[0], np.random.default_rng(seed).integers(0, 6, videos)
    theirs = [average_precision_score(labels == number, probabilities[:, number]) for number in set(labels)]
    assert figures(probabilities, labels, "map")["map"] == pytest.approx(np.mean(theirs))


@given(SEEDS, VIDEOS, st.integers(2, 8), st.integers(2, 8))
def test_an_action_scores_the_product_of_its_verb_and_noun(seed, videos, verbs, nouns):
    rng = np.random.default_rng(seed)
    said = [rng.integers(1, 5, (videos, count)) / 4 for count in (verbs, nouns)]
    true = [np.eye(count, dtype=bool)[rng.integers(0, count, videos)] for count in (verbs, nouns)]
    classes = (*(f"verb/{n}" for n in range(verbs)), *(f"noun/{n}" for n in range(nouns)))
    ours = figures(np.hstack(said), np.hstack(true), "parts", LabelSpace(classes, True, ("verb", "noun")))
    said.append((said[0][:, :, None] * said[1][:, None]).reshape(videos, -1))
    true.append((true[0][:, :, None] & true[1][:, None]).reshape(videos, -1))
    for (part, name), count in itertools.product(enumerate(["verb", "noun", "action"]), (1, 5)):
        assert ours[f"{name}_top{count}"] == pytest.approx(hit_rate(said[part], true[part], count))
    assert ours["top1"] == ours["action_top1"]


@pytest.mark.parametrize("benchmark", experiments.names("dataset"))
def test_every_preset_selects_by_a_figure_that_its_rule_gives(benchmark):
    rule = Scoring.of(benchmark).rule
    classes = ("verb/a", "verb/b", "noun/a", "noun/b", "noun/c")
    space = LabelSpace(classes, rule not in ("accuracy", "map"), ("verb", "noun") if rule == "parts" else ())
    assert experiments.read("dataset", benchmark)["monitor"] in metric_names(space, rule)


def test_the_mean_of_three_splits(toy_videos, tmp_path):
    (lists := tmp_path / "lists").mkdir()
    (lists / "classInd.txt").write_text("1 Left\n2 Right\n")
    names = []
    for label in ("Left", "Right"):
        shutil.copytree(toy_videos / "train" / f"moving {label.lower()}", tmp_path / "videos" / label)
        names += sorted(f"{label}/{path.name}" for path in (tmp_path / "videos" / label).iterdir())
    reports = []
    for split in (1, 2, 3):
        held_out = names[split :: 2 + split]
        (lists / f"testlist0{split}.txt").write_text("\n".join(held_out))
        (lists / f"trainlist0{split}.txt").write_text("\n".join(f"{name} 1" for name in names if name not in held_out))
        ok(run("pack", "videos", f"data{split}", "--format", "ucf101", "--annotations", lists, "--split", split))
        ok(run(*fit_arguments(f"data{split}", f"run{split}", *NO_WANDB, method="tsn")))
        reports.append(score(last(tmp_path / f"run{split}"), tmp_path / str(split)))
    assert "split 3 of 3" in reports[2]["notes"][-1]

    mean = json.loads(ok(run("mean", "3", "1/report.json", "2", "--json")).out)
    assert mean["metrics"]["top1"] == pytest.approx(sum(report["metrics"]["top1"] for report in reports) / 3)
    assert mean["videos"]["evaluated"] == 12 + 9 + 7
    refused(run("mean", "1", "2"), "each of its 3 splits")
    refused(run("mean", "1", "2", "2"), "these are for 1, 2, 2")
    crossed = score(last(tmp_path / "run1"), tmp_path / "crossed", "--data.root", "data3")
    trained_on = set(names) - set(names[1::3])
    assert crossed["leaks"] == sorted(trained_on & set(names[3::5])) and crossed["with_leaks"]["videos"] == 7
    refused(run("mean", "1", "2", "crossed"), "crossed/report.json", "not trained on its split")
    score(last(tmp_path / "run3"), tmp_path / "views", "--protocol", "2x1")
    refused(run("mean", "1", "2", "views"), "differ in their protocol")
    (tmp_path / "one.json").write_text(json.dumps(reports[2] | {"stream": "rgb"}))
    refused(run("mean", "1", "2", "one.json"), "differ in their stream")
    del reports[2]["stream"], reports[2]["protocol"]["snippet_stride"], reports[2]["protocol"]["fields"]
    (tmp_path / "older.json").write_text(json.dumps(reports[2]))
    assert json.loads(ok(run("mean", "1", "2", "older.json", "--json")).out)["metrics"] == mean["metrics"]


def test_folds_count_their_videos_together(tmp_path):
    for fold in range(1, 10):
        count = 13 if fold == 1 else 10
        write_result(tmp_path / f"{fold}", *scores_of([fold > 1] * count), benchmark="weizmann", official_split=fold)
    assert arnet.mean(list(tmp_path.glob("*/report.json"))).metrics == {"top1": 80 / 93, "mean_class_accuracy": 8 / 9}


def test_epic_is_trained_and_scored_by_verb_and_noun_in_seen_and_unseen_kitchens(tmp_path):
    (tmp_path / "EPIC_100_verb_classes.csv").write_text("id,key\n0,take\n1,put\n")
    (tmp_path / "EPIC_100_noun_classes.csv").write_text("id,key\n0,tap\n1,pan\n2,cup\n")
    header = "narration_id,participant_id,video_id,start_timestamp,stop_timestamp,verb_class,noun_class"
    for name, recordings in [("train", ["P01_01", "P02_01"]), ("validation", ["P01_02", "P03_01"])]:
        rows = [
            f"{video}_{n},{video[:3]},{video},00:00:0{n}.00,00:00:0{n}.50,{n % 2},{n % 3}"
            for video in recordings
            for n in range(6 if video < "P03" else 4)
        ]
        (tmp_path / f"EPIC_100_{name}.csv").write_text("\n".join([header, *rows]))
        for video in recordings:
            noise_video(tmp_path / "videos" / f"{video}.MP4", int(video[2] + video[5]), frames=60, fps=10)
    (tmp_path / "EPIC_100_test_timestamps.csv").write_text(header.removesuffix(",verb_class,noun_class") + "\n")
    ok(run("pack", "videos", "data", "--annotations", "."))
    ok(run(*fit_arguments("data", "run", *NO_WANDB, epochs=2)))
    report = score(tmp_path / "run/checkpoints/best.ckpt", tmp_path / "out")

    assert report["split"] == "val" and any("validation split" in note for note in report["notes"])
    stored = np.load(tmp_path / "out/scores.npz")
    assert np.allclose([stored["scores"][:, :2].sum(1), stored["scores"][:, 2:].sum(1)], 1)
    rows = read_csv(tmp_path / "out/predictions.csv")
    for subset, kitchen, count in [("seen", "P01", 6), ("unseen", "P03", 4)]:
        pairs = [(row["label"].split(";"), row["predicted"].split(";")) for row in rows if kitchen in row["video"]]
        right = np.array([np.equal(true, said) for true, said in pairs])
        ours = report["subsets"][subset]
        assert ours["videos"] == len(pairs) == count
        assert [ours["metrics"][f"{name}_top1"] for name in ("verb", "noun", "action")] == pytest.approx(
            [*right.mean(0), right.all(1).mean()]
        )


def test_a_clip_hit_is_one_views_own_top_class(trained, toy, tmp_path):
    data = shutil.copytree(toy, tmp_path / "data")
    (data / "dataset.json").write_text(json.dumps(read_json(data / "dataset.json") | {"benchmark": "sports1m"}))
    one, many = (
        score(last(trained), tmp_path / views, "--data.root", data, "--protocol", views) for views in ("1x1", "4x5")
    )
    assert one["metrics"]["clip_hit1"] == one["metrics"]["hit1"] == one["metrics"]["top1"]
    hits = many["metrics"]["clip_hit1"] * 11 * 20
    assert hits == pytest.approx(round(hits), abs=1e-3) and 0 < hits <= 220
