"""IG-65M: weak labels from hashtags, and square-root sampling."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

from arnet import VideoDataModule
from arnet.data.loading.balance import balanced_weights
from arnet.data.loading.plan import plan_epoch
from arnet.data.sources.hashtags import Seeds, tags_in
from tests.support.helpers import (
    NO_WANDB,
    fit_arguments,
    labels_of,
    last,
    noise_video,
    ok,
    read_csv,
    refused,
    run,
    weights,
)

NAMES = ["catching a fish", "SalsaDancing", "feeding babies", "using remote controller (not gaming)", "air_drumming"]
TABLE = """path,hashtags,label
a.mp4,#FishCatching #lake,clean one
-b.mp4,#dancesalsa,clean two
c.mp4,#fish #catching #sunset,clean one
d.mp4,"Look, #catchfish and #salsadancing!",clean two
e.mp4,,clean one
"""


def label(table=TABLE, *flags, out="manifest.csv"):
    Path("tags.csv").write_text(table, encoding="utf-8")
    Path("names.txt").write_text("\n".join(NAMES), encoding="utf-8")
    return run("hashtags", "tags.csv", "names.txt", out, *flags)


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        *((tag, 0) for tag in ("#catchingafish", "#catchfish", "#fishcatching", "#Fish_Catch", "cats, catch fish")),
        *(
            (tag, 1)
            for tag in ("#salsadance", "#sun#dancingsalsa\N{DANCER}", "['sun', 'salsadancing']", "sun salsadance")
        ),
        ("#babyfeeding", 2),
        ("#useremotecontroller", 3),
        ("#airdrum", 4),
        *(
            (tag, None)
            for tag in ("#fish #catching", "#catchfishes2", "#catchfishfish", "#salsa", "catchfish #cat", "")
        ),
    ],
)
def test_a_hashtag_matches_all_words_of_a_name_in_any_order_stemmed_or_not(cell, name):
    assert set().union(*map(Seeds(NAMES).matching, tags_in(cell))) == (set() if name is None else {NAMES[name]})


def test_each_matched_video_gets_one_label_and_the_clean_ones_are_not_read():
    figures = json.loads(ok(label(TABLE, "--json")).out)
    assert [figures[key] for key in ("videos", "matched", "several_matches")] == [5, 3, 1]
    first, second, both = read_csv(Path("manifest.csv"))
    assert (first, second) == ({"path": "a.mp4", "label": NAMES[0]}, {"path": "./-b.mp4", "label": NAMES[1]})
    assert both["path"] == "d.mp4" and both["label"] in NAMES[:2]


def test_a_choice_between_matches_is_even_and_follows_from_the_video():
    rows = [f"{number}.mp4,{tag},train" for tag in ("#catchfish", "#salsadance") for number in range(200)]
    for out, order in (("one.csv", rows), ("other.csv", rows[::-1])):
        ok(label("\n".join(["video,tag,split", *order]), out=out))
    found = read_csv(Path("one.csv"))
    assert found == read_csv(Path("other.csv"))[::-1] and len(found) == 200 and found[0]["split"] == "train"
    assert 75 < sum(row["label"] == NAMES[0] for row in found) < 125


def test_a_table_that_gives_no_labels_is_refused_and_nothing_is_overwritten():
    refused(label("path,hashtags\na.mp4,#sunset\n"), "No hashtag of the 1 videos")
    refused(label("path,label\na.mp4,catchfish\n"), "--hashtag_column")
    refused(label(TABLE, "--hashtag_column", "caption"), "'caption' for --hashtag_column")
    refused(label("path,hashtags\na.mp4,#sun,#catchfish\n"), "line 2", "more cells")
    refused(label("path,hashtags,split\na.mp4,#sun,train\na.mp4,#catchfish,test\n"), "two splits")
    assert not Path("manifest.csv").exists()
    refused(label(out="tags.csv"), "tags.csv exists")


def test_labels_of_100_and_400_videos_are_drawn_one_to_two():
    labels = np.repeat([0, 1], [100, 400])
    steps = plan_epoch(500, balanced_weights(labels, np.arange(501), 0.5), 8, 0, 0)
    drawn = np.bincount(labels[np.concatenate([step.positions for step in steps])])
    assert drawn.tolist() in ([167, 333], [166, 334])


@pytest.mark.proof
def test_from_hashtags_to_a_fine_tuned_network(toy, tmp_path):
    tags = ["#fishcatching"] * 4 + ["#dancesalsa"] * 16 + ["#sunset"] * 2
    rows = [f"{noise_video(Path(f'-{n}.mp4'), n)},{tag},clean {n % 3}" for n, tag in enumerate(tags)]
    command = ok(label("\n".join(["path,hashtags,label", *rows]))).out.split("`")[1].split()[1:]
    ok(run(*command, "--into", "train"))
    assert labels_of(Path("DATA")) == {f"-{n}.mp4": ("train", NAMES[n >= 4]) for n in range(20)}

    data = VideoDataModule("DATA", 1, num_workers=0, balance="sqrt")
    data.setup("fit")
    drawn = torch.cat([batch.labels for batch in data.train_dataloader()]).bincount().tolist()
    assert drawn[data.labels.numbers[NAMES[0]]] in (6, 7) and sum(drawn) == 20
    assert "square root" in ok(run(*fit_arguments("DATA", "weak", *NO_WANDB, method="ig-65m"))).err
    start = ("--init_from", last(tmp_path / "weak"), "--optimizer.lr", 0, *NO_WANDB)
    assert "start anew" in ok(run(*fit_arguments(toy, "tuned", *start, method="r2plus1d"))).err
    before, after = (weights(last(tmp_path / name)) for name in ("weak", "tuned"))
    trunk, classifier = "network.backbone.layer4.1.conv2.temporal.weight", "network.head.classifier.weight"
    assert torch.equal(before[trunk], after[trunk]) and not torch.equal(before[classifier], after[classifier])
