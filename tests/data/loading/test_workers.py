"""Loaders' worker processes: how they start, and when they end."""

import multiprocessing
import sys

import pytest
import torch
from lightning import Callback, Trainer

import arnet
from arnet.core.errors import ArnetError
from tests.support.helpers import last


def pixels(root, workers):
    data = arnet.VideoDataModule(root, frames=2, batch_size=4, num_workers=workers)
    data.setup("fit")
    return torch.cat([batch.pixels.clone() for batch in data.train_dataloader()])


@pytest.fixture
def start_method():
    before = multiprocessing.get_start_method(allow_none=True)
    yield lambda name: multiprocessing.set_start_method(name, force=True)
    multiprocessing.set_start_method(before, force=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_workers_need_no_pickling_where_the_default_is_a_fork_server(toy, start_method):
    start_method("forkserver")
    data = arnet.VideoDataModule(toy, frames=2, num_workers=1)
    data.setup("fit")
    data.training.cannot_be_pickled = lambda: None
    assert sum(len(batch.positions) for batch in data.train_dataloader()) == 37


def test_spawned_workers_give_the_same_batches(toy, start_method):
    start_method("spawn")
    assert torch.equal(pixels(toy, workers=1), pixels(toy, workers=0))


class Watch(Callback):
    def __init__(self, fails):
        self.fails = fails
        self.before = set(multiprocessing.active_children())

    def on_validation_end(self, trainer, module):
        self.workers = set(multiprocessing.active_children()) - self.before
        if self.fails:
            raise ArnetError("on purpose")


@pytest.mark.parametrize("fails", [False, True])
def test_workers_stop_when_their_stage_ends(trained, fails):
    module = arnet.load(last(trained))
    watch = Watch(fails)
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = Trainer(max_epochs=1, num_sanity_val_steps=0, callbacks=[watch], **quiet)
    data = module.datamodule(num_workers=1)
    if fails:
        with pytest.raises(ArnetError, match="on purpose"):
            trainer.fit(module, data)
    else:
        trainer.fit(module, data)
    assert len(watch.workers) == 2
    for worker in watch.workers:
        worker.join(5)
        assert not worker.is_alive()
    assert len(list(trainer.val_dataloaders)) == 1  # new workers start
