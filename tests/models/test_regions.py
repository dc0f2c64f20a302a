"""RoIAlign, region graphs, and boxes from tables and from DETR."""

import json

import numpy as np
import pytest
import torch
import torchvision

from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.data.inputs import detector
from arnet.data.inputs.boxes import read_boxes, stored_boxes
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.sources.box_tables import with_boxes
from arnet.data.sources.listing import Entry, Listing
from arnet.data.store.packing import Packing
from arnet.data.video.encode import encode_video
from arnet.data.video.footage import Footage
from arnet.models.heads.region_graph import RegionGraph, overlap_graphs
from arnet.models.ops.roi import box_iou, roi_align
from arnet.models.streams.regions import contrast_proposals
from tests.support.helpers import NO_WANDB, fit_arguments, last, noise_video, ok, refused, run, samples, score, write

HEADER = "video,frame,x1,y1,x2,y2\n"
NONE = [0, 0, 0, 0]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def random_boxes(*shape):
    return torch.rand(*shape, 2, 2).sort(-2).values.flatten(-2)


def test_roi_align_equals_torchvisions():
    features, boxes = torch.randn(2, 3, 2, 9, 13), random_boxes(2, 2, 5)
    boxes[0, 0, 0] = torch.tensor([0, 0, 1, 1])
    in_cells = list((boxes * torch.tensor([13, 9, 13, 9])).flatten(0, 1))
    theirs = torchvision.ops.roi_align(features.transpose(1, 2).flatten(0, 1), in_cells, 4, 1, 2, aligned=True)
    torch.testing.assert_close(roi_align(features, boxes, 4).flatten(0, 2), theirs)


def test_the_overlap_graphs_are_the_normalised_iou_of_neighbouring_frames():
    left, right, whole = [0, 0, 0.5, 1], [0.5, 0, 1, 1], [0, 0, 1, 1]
    forward, backward = overlap_graphs(torch.tensor([[[left, right], [left, whole], [right, NONE]]]))[0]
    expected = torch.zeros(6, 6)
    expected[0, 2:4], expected[1, 3], expected[3, 4] = torch.tensor([2 / 3, 1 / 3]), 1, 1
    torch.testing.assert_close(forward, expected)
    expected = torch.zeros(6, 6)
    expected[2, 0], expected[3, :2], expected[4, 3] = 1, 0.5, 1
    torch.testing.assert_close(backward, expected)


def test_similarity_rows_sum_to_one_over_the_boxes_that_are_there():
    graph = RegionGraph(4, 3, width=8).similarity_graph(30 * torch.randn(1, 5, 8), torch.tensor([[1, 1, 0, 1, 0]]) > 0)
    torch.testing.assert_close(graph.sum(-1), torch.ones(1, 5))
    assert graph[0].any(0).tolist() == [True, True, False, True, False] and graph[0, :, 0].std() > 0.01


def test_the_logits_follow_the_boxes_and_time_but_not_the_boxes_order_or_padding():
    head, features, boxes = RegionGraph(4, 3, width=8).eval(), torch.randn(2, 4, 3, 6, 6), random_boxes(2, 3, 4)
    for parameter in head.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    logits, shuffled = head(features, boxes), boxes.clone()
    shuffled[:, 1] = boxes[:, 1, [2, 0, 3, 1]]
    torch.testing.assert_close(head(features, shuffled), logits)
    torch.testing.assert_close(head(features, torch.cat([0 * boxes, boxes], 2)), logits)
    assert not torch.allclose(head(features, random_boxes(2, 3, 4)), logits, atol=1e-3)
    assert not torch.allclose(head(features.flip(2), boxes.flip(1)), logits, atol=1e-3)
    assert head(features, 0 * boxes).isfinite().all()


def test_contrast_proposals_follow_an_object():
    clip = torch.zeros(1, 3, 2, 48, 48)
    clip[..., 0, 12:24, 0:12] = clip[..., 1, 4:24, 24:44] = 1
    assert (48 * contrast_proposals(clip, 1)).round().flatten().tolist() == [0, 12, 12, 24, 24, 4, 44, 24]


def table(tmp_path, text, names=("jump/a.mp4",)):
    entries = [Entry(Footage(noise_video(tmp_path / name)), name, ()) for name in names]
    (tmp_path / "boxes.csv").write_text(text)
    return with_boxes(Listing(entries, []), tmp_path / "boxes.csv")


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "jump/a.mp4,3,10,-4,30,16",
        "Tracks\n\nX min;Y min;X max;Y max;Frame No;File;Label\n0,25;0;0,75;0,5;3;A;dog\n",
        '{"video": "jump\\\\a", "frame": 3, "left": 10, "top": 0, "right": 30, "bottom": 16}',
    ],
)
def test_a_table_gives_shares_of_the_frame(text, tmp_path):
    assert json.loads(table(tmp_path, text).entries[0].boxes) == {"at_frames": [[3, 0.25, 0, 0.75, 0.5]]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("video,frame,x1,y1,w,h\njump/a,1,1,1,5,5", "no column 'x2'"),
        ("video,x1,y1,x2,y2\njump/a,1,1,5,5", "no column 'time'"),
        (HEADER + "jump/a,1,20,1,5,5", "line 2: x2 and y2"),
        (HEADER + "jump/a,1,1,1,5,5\njump/a,2,0.1,0.1,0.5,0.5", "line 3 gives shares"),
        (HEADER + "jump/a,1,100,1,500,5", "outside the frame, which is 40x32"),
        (HEADER + "jump/a,400,1,1,5,5", "after the video's end"),
        (HEADER + 'jump/a,1,1,1,"1,234",5', "'1,234' for a corner"),
        (HEADER + "a.mp4,1,1,1,5,5", "could be jump/a.mp4, run/a.mp4"),
        (HEADER + "b.mp4,1,1,1,5,5", "no box for any"),
    ],
)
def test_an_ambiguous_table_is_refused(text, words, tmp_path):
    with pytest.raises(ArnetError, match=words):
        table(tmp_path, text, ("jump/a.mp4", "run/a.mp4"))


def test_unmatched_videos_are_noted(tmp_path):
    assert table(tmp_path, HEADER + "a,1,1,1,5,5\nc,1,1,1,5,5", ("a.mp4", "b.mp4")).notes == [
        "boxes.csv has boxes for videos that are not here: c.",
        "boxes.csv has no boxes for b.mp4.",
    ]


@pytest.mark.parametrize("spans", ["start,end\na.mp4,0.4,2", "start_frame,end_frame\na.mp4,12,60"])
@pytest.mark.parametrize("unit", ["frame", "time"])
def test_a_span_gets_its_own_boxes_on_its_own_frames(spans, unit, tmp_path):
    noise_video(tmp_path / "a.mp4", frames=60)
    (tmp_path / "list.csv").write_text(f"path,{spans}")
    early, late = (3, 18) if unit == "frame" else (0.1, 0.6)
    (tmp_path / "b.csv").write_text(f"video,{unit},x1,y1,x2,y2\na,{early},0,0,4,4\na,{late},10,8,30,16")
    ok(run("pack", "list.csv", "data", "--boxes", "b.csv", "--short_side", 16))
    (sample,) = samples(tmp_path / "data", "unlabelled")
    assert stored_boxes(sample) == {"annotated": {"6": [[0.25, 0.25, 0.75, 0.5]]}}
    boxes = read_boxes(sample, np.array([[0, 20, 22]]), 2, False, LabelSpace(("x",)), False)["boxes"]
    assert boxes.tolist() == [[[[0.25, 0.25, 0.75, 0.5], NONE]] * 2 + [[NONE, NONE]]]


def test_boxes_stay_on_their_object_through_crops_and_mirrors_and_train_the_graphs(tmp_path):
    frames, rows = np.zeros((8, 48, 64, 3), np.uint8), ""
    for number, frame in enumerate(frames):
        frame[12:28, 16 + 2 * number : 28 + 2 * number] = 255
    for name in (f"{split}/{label}/{n}.mp4" for split in ("train", "test") for label in "ab" for n in range(2)):
        write(tmp_path / "videos" / name, frames)
        rows += "".join(f"{name},{number},{16 + 2 * number},12,{28 + 2 * number},28\n" for number in range(8))
    (tmp_path / "b.csv").write_text(HEADER + rows)
    ok(run("pack", "videos", "data", "--boxes", "b.csv"))
    data = VideoDataModule("data", size=48, num_workers=0, boxes=1)
    data.augmentation.flip = True
    data.setup("fit")
    loader = data.train_dataloader()
    for decoded in (*loader, *loader):
        batch = data.on_after_batch_transfer(decoded)
        x1, y1, x2, y2 = batch.extras["boxes"][:, :, 0].unbind(-1)
        torch.testing.assert_close((x2 - x1) * (y2 - y1), batch.clips.mean((1, 3, 4)), atol=0.01, rtol=0)
        assert roi_align(batch.clips, batch.extras["boxes"], 1).min() > 0.95
    ok(run(*fit_arguments("data", "run", *NO_WANDB, "--data.boxes", 2, method="region-graph")))
    assert score(last(tmp_path / "run"), tmp_path / "out", "--protocol", "2x3")["videos"]["evaluated"] == 4


def test_region_graphs_ask_for_boxes(toy):
    result = run("fit", "--method", "region-graph", "--scale", "small", "--data.root", toy, "--data.size", 48)
    refused(result, "--detector detr")


def test_detections_are_ranked_and_kept_beside_annotations(tmp_path, monkeypatch):
    boxes, objects, people = torch.tensor([[0, 0, 0.5, 1], [0.5, 0, 1, 1]]), torch.tensor([0.9, 1]), torch.eye(2)[0]
    monkeypatch.setattr(
        detector, "_detect", lambda _, frames: [[each] * len(frames) for each in (boxes, objects, people)]
    )
    video, facts = encode_video(noise_video(tmp_path / "a.mp4", frames=24), Packing())
    found = detector.detect_boxes(video, facts, "detr", {"annotated": {"1": []}})
    assert json.loads(json.dumps(found)) == {
        "people": {frame: [[0, 0, 0.5, 1]] for frame in ("0", "10", "12", "20")},
        "annotated": {"1": []},
        "detected": dict.fromkeys(["0", "10", "12", "20"], boxes.flip(0).tolist()),
        "proposals": boxes[:1].tolist(),
        "proposed_by": "facebook/detr-resnet-50",
    }


@pytest.mark.proof
def test_detr_finds_the_person_in_a_real_video(shared, tmp_path):
    (tmp_path / "list.csv").write_text("path,start,end\nta_chi.mp4,1,1.06")
    ok(run("pack", shared / "data/videos/kinetics", "data", "--annotations", "list.csv", "--detector", "detr"))
    content = stored_boxes(*samples(tmp_path / "data", "unlabelled"))
    assert [len(boxes) for boxes in content["detected"].values()] == [50, 50]
    assert box_iou(torch.tensor(content["proposals"][:1]), torch.tensor([[0.31, 0.45, 0.81, 0.83]])) > 0.7
