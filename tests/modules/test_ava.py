"""AVA: its importer, its metric, and networks that score each person."""

import csv
import json
from collections import defaultdict

import numpy as np
import pytest
import torch

import arnet
from arnet.core.errors import ArnetError
from arnet.data.inputs import detector
from arnet.data.sources.benchmarks import read_benchmark, recognise
from arnet.data.synthetic import write_video
from arnet.metrics.frame_map import FrameMeanAveragePrecision, best_detections, mark_hits
from arnet.models.ops.roi import box_iou
from tests.support.helpers import (
    NO_WANDB,
    counted,
    counting,
    fit_arguments,
    last,
    ok,
    plain_decode,
    read_json,
    refused,
    run,
    samples,
    score,
    spawn,
    write,
)

LABEL_MAP = "".join(
    f'item {{\n  name: "{name}"\n  id: {number}\n}}\n' for name, number in [("rise", 2), ("fall", 5), ("glow", 7)]
)


def slow_frame_map(truth, detections, most=50):
    """From rows of key frame, x1, y1, x2, y2, class and, for detections, score; one row at a time."""

    def iou(a, b):
        common = max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
        return common / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - common)

    kept, seen, precisions = [], defaultdict(int), []
    for row in sorted(detections, key=lambda row: -row[6]):
        seen[row[0]] += 1
        kept += [row] * (seen[row[0]] <= most)
    for action in {row[5] for row in truth}:
        actors, found, curve = [row for row in truth if row[5] == action], set(), []
        for rank, row in enumerate((row for row in kept if row[5] == action), 1):
            overlaps = [iou(row[1:5], each[1:5]) * (each[0] == row[0]) for each in actors]
            if max(overlaps) >= 0.5:
                found.add(np.argmax(overlaps))
            curve.append((len(found), len(found) / rank))
        best = [max((p for hits, p in curve if hits >= need), default=0) for need in range(1, len(actors) + 1)]
        precisions.append(np.mean(best))
    return np.mean(precisions)


def test_both_frame_maps_equal_a_slow_computation():
    torch.manual_seed(0)
    truth, detections = [], []
    ours, keep_all = FrameMeanAveragePrecision(), FrameMeanAveragePrecision()
    for frame in range(30):
        corners = 0.3 * torch.rand(4, 2, dtype=torch.double)
        actors, actions = torch.cat([corners, corners + 0.5], 1), torch.rand(4, 12) < torch.linspace(0, 0.5, 12)
        actions &= frame % 7 > 0
        boxes = actors[torch.randint(4, (frame % 9,))] + 0.06 * torch.randn(frame % 9, 4)
        scores = torch.rand(len(boxes), 12)
        truth += [(frame, *actors[actor].tolist(), number) for actor, number in actions.nonzero().tolist()]
        detections += [(frame, *boxes[box].tolist(), number, score) for (box, number), score in np.ndenumerate(scores)]
        hits, positives = mark_hits(scores, box_iou(boxes, actors), actions), actions.sum(0)[None]
        ours.update(best_detections(boxes, scores, hits)[:, 4:], torch.tensor([50]), positives)
        every = torch.stack([torch.arange(12).expand_as(scores), scores, hits], 2).flatten(0, 1)
        keep_all.update(every, torch.tensor([len(every)]), positives)
    assert 0 not in ours.statistic().per_group
    assert 0.05 < ours.compute().item() == pytest.approx(slow_frame_map(truth, detections), abs=1e-12)
    assert (
        ours.compute() < keep_all.compute().item() == pytest.approx(slow_frame_map(truth, detections, 999), abs=1e-12)
    )


def test_a_second_detection_of_an_actor_misses_even_where_another_actor_is_free():
    overlaps, actions = torch.tensor([[0.9, 0.0], [0.8, 0.7], [0.0, 0.5]]), torch.ones(2, 1, dtype=torch.bool)
    scores = torch.tensor([[0.9], [0.8], [0.7]])
    rows = best_detections(torch.zeros(3, 4), scores, mark_hits(scores, overlaps, actions))
    assert rows[:4, 6].tolist() == [1, 0, 1, -1]
    assert FrameMeanAveragePrecision().of(rows[:, 4:], torch.tensor([50]), torch.tensor([[2]])).value == pytest.approx(
        (1 + 2 / 3) / 2
    )


def test_the_official_files_are_recognised_and_read(shared, tmp_path):
    official = shared / "data/annotations/ava"
    assert recognise(official) == ["ava"]
    listing = read_benchmark("ava", tmp_path, official, 1)
    first, notes = listing.entries[0], " ".join(listing.notes)
    assert (len(listing.entries), len(listing.classes), first.name, first.split) == (19, 80, "1j20qq1JyX4_0902", "val")
    assert (first.span.start, first.span.end) == (900.5, 903.5) and "AVA v2.2" in notes
    content = json.loads(first.boxes)
    assert content["actors"][0] == {
        "box": [0.002, 0.118, 0.714, 0.977],
        "labels": ["stand", "talk to (e.g., self, a person, a group)"],
    }
    assert len(content["scored"]) == 60 and content["scored"]["stand"] == 12 and "crawl" not in content["scored"]


def annotate(folder, **files):
    folder.mkdir(exist_ok=True)
    (folder / "ava_action_list_v2.2.pbtxt").write_text(LABEL_MAP)
    for name, rows in files.items():
        (folder / f"ava_{name}{'' if 'boxes' in name else '_v2.2'}.csv").write_text(rows)
    return folder


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("a,902,10,10,50,50,2,0", "not in pixels"),
        ("a,902,0.1,0.1,0.5,0.5,3,0", "no class 3"),
        ("a,902,0.1,0.1,0.5", "is not a row"),
        ("a,902,0.6,0.1,0.5,0.5,2,0", "x2 and y2"),
    ],
)
def test_a_bad_row_is_named(row, words, tmp_path):
    with pytest.raises(ArnetError, match=f"line 1.*{words}"):
        read_benchmark("ava", tmp_path, annotate(tmp_path, train=row), 1)


def test_the_key_frame_is_the_middle_one_of_whole_and_of_cut_videos(tmp_path):
    write(tmp_path / "whole.mp4", counting(range(940)), rate=1)
    write(tmp_path / "cut.mkv", counting(range(110)), rate=25)
    rows = "".join(f"{key},0,0,1,1,2,0\n" for key in ("whole,0902", "cut,0901", "cut,0902", "cut,0903", "cut,0904"))
    annotate(tmp_path, train=rows, train_excluded_timestamps="cut,0903")
    assert "1 of the videos are already cut" in (result := ok(run("pack", ".", "data"))).out + result.err
    middles = {
        each.name: counted(plain_decode(each.video))[each.facts.frames // 2]
        for each in samples(tmp_path / "data", "train")
    }
    assert middles == {"whole_0902": 902, "cut_0901": 25, "cut_0902": 50, "cut_0904": 100}


def film(path, key_frames, seed):
    """Two squares side by side, of which one rises and the other falls. Gives the rows of its key frames."""
    rng, frames, rows = np.random.default_rng(seed), [], ""
    for number in range(key_frames):
        scene = rng.uniform(10, 80, 3) + rng.normal(0, 8, (1, 48, 80, 1)).repeat(12, 0)
        for person, action in enumerate(rng.permutation([2, 5])):
            left, middle, colour = 40 * person + rng.integers(6, 20), rng.integers(15, 22), rng.uniform(140, 255, 3)
            for step, frame in enumerate(scene):
                top = middle + 2 * (step - 6) * (1 if action == 5 else -1)
                frame[top : top + 14, left : left + 14] = colour
            box = f"{left / 80:.3f},{middle / 48:.3f},{(left + 14) / 80:.3f},{(middle + 14) / 48:.3f}"
            rows += f"{path.stem},{902 + 3 * number:04d},{box},{action},{person}\n"
        frames += [*scene] if frames else [scene[0], scene[0], *scene]
    write_video(path, np.stack(frames).clip(0, 255).astype(np.uint8), fps=4)
    return rows


def generated(folder, train, val):
    rows = {"train": film(folder / "first.mp4", train, 0), "val": film(folder / "second.mp4", val, 1)}
    annotate(folder, **rows)
    (folder / "ava_included_timestamps_v2.2.txt").write_text("".join(f"{902 + 3 * n:04d}\n" for n in range(val)))
    return rows["val"]


def as_rows(text):
    return [(tuple(row[:2]), *map(float, row[2:])) for row in csv.reader(text.splitlines())]


def test_pack_fit_test_and_predict(tmp_path, monkeypatch):
    truth = generated(tmp_path / "ava", 4, 4)
    ok(run("pack", "ava", "data"))
    ok(run(*fit_arguments("data", "run", *NO_WANDB, method="slowfast")))
    checkpoint = last(tmp_path / "run")
    assert "true boxes" in " ".join(score(checkpoint, tmp_path / "out")["notes"])

    # One person is missed, one is not sure enough, one key frame is excluded, and one without actors has a proposal.
    proposals = [
        f"{row.rsplit(',', 2)[0]},,{sure}" for row, sure in zip(truth.split()[1:], [0.5] + [0.9] * 6, strict=True)
    ]
    proposals = "\n".join([*proposals, "second,0903,0.1,0.1,0.5,0.5,,0.99"])
    annotate(tmp_path / "ava", val_predicted_boxes=proposals, val_excluded_timestamps="second,0911")
    ok(run("pack", "ava", "proposed"))
    report = score(checkpoint, tmp_path / "out", "--data.root", "proposed")
    assert "ava_val_predicted_boxes.csv" in (notes := " ".join(report["notes"])) and "true boxes" not in notes
    detections = as_rows((tmp_path / "out" / "detections.csv").read_text())
    assert len(detections) == 5 * 3 and {row[5] for row in detections} == {2, 5, 7}
    assert 0 < report["metrics"]["map"] == pytest.approx(slow_frame_map(as_rows(truth)[:6], detections))
    assert report["metrics"]["map_keep_all"] == pytest.approx(report["metrics"]["map"])  # no key frame has 50
    assert "as the AVA challenge does" in notes and "as PySlowFast does" in notes

    found = torch.tensor([[0, 0, 0.5, 1]]), torch.ones(1), torch.ones(1)
    monkeypatch.setattr(detector, "_detect", lambda _, frames: [[each] * len(frames) for each in found])
    (result,) = json.loads(ok(run("predict", "--ckpt_path", checkpoint, "--json", "ava/second.mp4")).out)
    assert {each["label"] for each in result["predictions"] if each["score"] > 0} == {"rise", "fall", "glow"}
    assert result["people"] == [{"box": [0, 0, 0.5, 1], "predictions": result["predictions"]}]
    model = arnet.load(checkpoint)
    (person,) = model.predict("ava/second.mp4").people
    assert person.box == (0, 0, 0.5, 1) and person.scores[person.label] == result["predictions"][0]["score"]
    assert model.features("ava/second.mp4").features.ndim == 2
    refused(run(*fit_arguments("data", "other", method="lrcn")), "mechanism")


@pytest.mark.proof
def test_a_clip_classifier_is_fine_tuned_and_two_processes_score_detected_people(trained, tmp_path, monkeypatch):
    generated(tmp_path / "ava", 4, 5)
    found = torch.tensor([[0.1, 0.35, 0.33, 0.68], [0, 0, 1, 1]]), torch.ones(2), torch.tensor([0.9, 0.7])
    monkeypatch.setattr(detector, "_detect", lambda _, frames: [[each] * len(frames) for each in found])
    ok(run("pack", "ava", "data", "--detector", "detr"))
    ok(run(*fit_arguments("data", "run", *NO_WANDB, "--init_from", last(trained))))
    alone = score(last(tmp_path / "run"), tmp_path / "alone")
    assert "facebook/detr-resnet-50" in " ".join(alone["notes"])
    assert len(as_rows((tmp_path / "alone" / "detections.csv").read_text())) == 5 * 3
    two = ("--trainer.accelerator", "cpu", "--trainer.devices", 2, *NO_WANDB)
    ok(spawn("test", "--ckpt_path", last(tmp_path / "run"), "--out", "two", *two))
    assert read_json(tmp_path / "two" / "report.json")["metrics"] == alone["metrics"]
    assert alone["metrics"]["map_keep_all"] == pytest.approx(alone["metrics"]["map"]) != 0


@pytest.mark.proof
def test_each_of_two_actors_gets_its_own_action(tmp_path):
    """Every key frame has both actions, so scores for the whole clip would give a frame-mAP of a half."""
    generated(tmp_path / "ava", 128, 100)
    ok(run("pack", "ava", "data"))
    ok(run(*fit_arguments("data", "run", *NO_WANDB, method="slowfast", epochs=15)))
    frame_map = score(last(tmp_path / "run"), tmp_path / "out")["metrics"]["map"]
    print(f"slowfast on two actors: frame-mAP {frame_map:.1%}")
    assert frame_map >= 0.95
