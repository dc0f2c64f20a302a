"""Cool-TSN: batches that mix two datasets, and a head for each."""

from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from lightning import Callback

from arnet import VideoDataModule
from arnet.core.batch import BatchWithExtras
from arnet.data.loading.plan import plan_epoch
from arnet.data.loading.second_dataset import SecondDataset
from arnet.data.store.dataset import Split
from tests.support.helpers import (
    NO_WANDB,
    assert_same_run,
    build,
    class_folders,
    clips_for,
    fit_arguments,
    last,
    ok,
    read_csv,
    refused,
    run,
    score,
    weights,
)

CLASSES = ("limp", "stand", "wave")


def pack_second(folder, seed=100):
    videos = class_folders(folder / f"videos{seed}", CLASSES, seed=seed)
    ok(run("pack", videos, folder / "data", "--into", "train"))
    return folder / "data"


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    return pack_second(tmp_path_factory.mktemp("second"))


def fit(toy, second, run_dir, *flags, **options):
    return run(
        *fit_arguments(toy, run_dir, "--data.second_root", second, *NO_WANDB, *flags, method="cool-tsn", **options)
    )


@given(videos=st.integers(1, 120), others=st.integers(1, 40), ranks=st.integers(1, 5))
def test_every_batch_keeps_the_ratio_and_every_pass_shows_each_video_once(videos, others, ranks):
    mixture, draws, by_pass = SecondDataset.of("anywhere", 1 / 3, 12), Counter(), Counter()
    for rank in range(ranks):
        ended = 0
        for epoch in range(3):
            for step in mixture.join(plan_epoch(videos, None, 8, 0, epoch, rank, ranks), others, 1, rank, ranks):
                assert abs(len(step.second.positions) - len(step.positions) / 2) <= 0.5 <= len(step.second.positions)
                draws.update(zip(step.second.positions.tolist(), step.second.repeats.tolist(), strict=True))
                ended = step.second.repeats[-1] // ranks
        by_pass[rank] = ended
    assert set(draws.values()) == {1}  # so no two clips share their randomness
    for number in range(min(by_pass.values()) if others >= ranks else 0):
        assert sorted(position for position, repeat in draws if repeat // ranks == number) == list(range(others))


def test_a_batch_holds_both_datasets_with_their_own_labels_whatever_the_workers(toy, second):
    def decoded(workers):
        data = VideoDataModule(toy, 2, None, 16, 12, workers, second_root=second, second_share=1 / 3)
        data.setup("fit")
        return [(each, data.on_after_batch_transfer(each)) for each in data.train_dataloader()]

    own, split = decoded(0), Split(second, "train")
    assert [(len(each.clips), len(each.aids["second_clips"])) for _, each in own] == [(8, 4)] * 3 + [(7, 4), (6, 3)]
    assert sorted(torch.cat([each.positions for _, each in own]).tolist()) == list(range(37))
    for (raw, batch), (_, lent) in zip(own, decoded(1), strict=True):
        names = [split[position].labels[0] for position in raw.second.positions.tolist()]
        assert [CLASSES[label] for label in batch.aids["second_labels"]] == names
        torch.testing.assert_close(batch, lent, rtol=0, atol=0)


def test_each_dataset_trains_the_trunk_and_its_own_head_alone():
    module, data = build("cool-tsn", "tiny", 5, ("--model.objective.classes", "[a, b, c]"))
    aids = {"second_clips": clips_for(data, 1), "second_labels": torch.tensor([2])}
    losses = module.objective(module.network, BatchWithExtras(clips_for(data, 2), torch.tensor([4, 0]), None, {}, aids))
    parts = module.network.backbone.conv1, module.network.head.classifier, module.objective.head.classifier
    assert [len(part.weight) for part in parts[1:]] == [5, 3]

    def reaches(loss):
        found = torch.autograd.grad(loss, [part.weight for part in parts], retain_graph=True, materialize_grads=True)
        return [bool(each.any()) for each in found]

    assert reaches(losses["loss_first"]) == [True, True, False]
    assert reaches(losses["loss_second"]) == [True, False, True]
    torch.testing.assert_close(losses["loss"], 2 / 3 * losses["loss_first"] + 1 / 3 * losses["loss_second"])


class StopAtStep6(Callback):
    def on_train_batch_end(self, trainer, *_):
        if trainer.global_step == 6:
            raise KeyboardInterrupt


@pytest.mark.proof
def test_a_run_resumes_exactly_and_is_tested_without_the_second_dataset(toy, tmp_path):
    second, often = pack_second(tmp_path / "second"), ("--checkpoint_minutes", 0)
    assert "5 of a batch's 16 clips" in ok(fit(toy, second, "whole", epochs=2)).err
    assert fit(toy, second, "parts", *often, "--trainer.callbacks+", f"{__name__}.StopAtStep6", epochs=2).status
    assert "from step 5" in ok(fit(toy, second, "parts", epochs=2)).err
    assert_same_run(tmp_path / "whole", tmp_path / "parts")
    assert weights(last(tmp_path / "whole"))["objective.head.classifier.bias"].count_nonzero() == 3

    second.rename(tmp_path / "away")
    assert score(last(tmp_path / "whole"), tmp_path / "out", "--data.batch_size", 1)["videos"]["evaluated"] == 11
    assert {row["predicted"] for row in read_csv(tmp_path / "out" / "predictions.csv")} <= {
        "moving left",
        "moving right",
    }
    refused(fit(toy, pack_second(tmp_path / "second", 200), "whole", epochs=3), "second dataset held other videos")


@pytest.mark.proof
def test_what_cannot_be_mixed_is_refused(toy, toy_videos, second):
    plain = ("fit", "--scale", "tiny", "--data.root", toy, "--run_dir", "run")
    refused(run(*plain, "--method", "cool-tsn"), "pass --data.second_root")
    refused(run(*plain, "--method", "tsn", "--data.second_root", second), "--method cool-tsn")
    refused(fit(toy, second, "run", "--data.batch_size", 1), "without a clip")
    refused(fit(toy, "missing", "run"), "missing does not exist")
    ok(run("pack", toy_videos / "test", "leaking", "--into", "train"))
    refused(fit(toy, "leaking", "run"), "holds out")
