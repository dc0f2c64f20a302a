"""`arnet.fit` and `arnet.build`."""

import logging
import os
import random
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import lightning
import numpy as np
import pytest
import torch
import wandb
from lightning.pytorch.loggers import CSVLogger

import arnet
from tests.support.helpers import NO_WANDB, assert_same_run, fit_arguments, last, ok, read_csv, run, weights

QUICK = {"trainer.max_epochs": 1, "trainer.logger": False, "data.num_workers": 0, "model.network.backbone.width": 2}


def fit(data, run_dir="run", settings=None, **arguments):
    return arnet.fit("tsm", scale="tiny", data=data, run_dir=run_dir, settings=QUICK | (settings or {}), **arguments)


def build(data, settings=None):
    own = {key: value for key, value in QUICK.items() if not key.startswith("trainer.")}
    return arnet.build("tsm", scale="tiny", data=data, settings=own | (settings or {}))


def process_state():
    return {
        "handlers": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1)],
        "level": logging.getLogger("lightning.pytorch").level,
        "filters": list(warnings.filters),
        "seed": os.environ.get("PL_GLOBAL_SEED"),
        "generators": (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()),
    }


class Epochs(lightning.Callback):
    def __init__(self):
        self.seen = []

    def on_train_epoch_end(self, trainer, pl_module):
        self.seen.append(trainer.current_epoch)


class Signal(lightning.Callback):
    def on_train_batch_end(self, trainer, *_):
        if trainer.global_step == 1:
            signal.raise_signal(signal.SIGTERM)


class Interrupt(lightning.Callback):
    def on_fit_start(self, *_):
        raise KeyboardInterrupt


@pytest.fixture(scope="module")
def finished(toy, tmp_path_factory):
    return fit(toy, tmp_path_factory.mktemp("python") / "run")


def test_fit_is_the_command_and_each_resumes_the_other(toy, finished):
    flags = (*NO_WANDB, "--data.num_workers", 0, "--model.network.backbone.width", 2)
    ok(run(*fit_arguments(toy, "typed", *flags)))
    assert_same_run(finished.run_dir, Path("typed"))
    assert fit(toy, "typed", {"trainer.max_epochs": 2}).steps == 2 * finished.steps


def test_the_result_names_the_checkpoints_and_the_last_metrics(finished):
    assert finished.checkpoint == finished.best == finished.run_dir / "checkpoints" / "best.ckpt"
    assert finished.steps == torch.load(finished.last, weights_only=True)["global_step"]
    (validated,) = [row for row in read_csv(finished.run_dir / "metrics.csv") if row["val/top1"]]
    assert finished.metrics["val/top1"] == float(validated["val/top1"])


def test_a_run_that_saves_nothing_has_no_checkpoint_to_give(toy):
    result = fit(toy, settings={"trainer.fast_dev_run": True})
    with pytest.raises(arnet.ArnetError, match="saved no checkpoint"):
        result.checkpoint  # noqa: B018


def test_callbacks_and_loggers_join_as_arguments_and_as_settings(toy):
    first, second = Epochs(), Epochs()
    logger = CSVLogger("logs", version=0)
    fit(toy, settings={"trainer": {"callbacks": [second]}}, callbacks=[first], loggers=[logger])
    assert first.seen == second.seen == [0]
    assert "val/top1" in read_csv(Path(logger.log_dir, "metrics.csv"))[0]


def test_a_stop_raises_and_the_same_call_continues_without_a_trace_on_the_process(toy, finished):
    before = process_state()
    with pytest.raises(arnet.RunStopped, match=r"SIGTERM at step 1\. The same call continues"):
        fit(toy, callbacks=[Signal()])
    with pytest.raises(KeyboardInterrupt):
        fit(toy, callbacks=[Interrupt()])
    assert_same_run(fit(toy).run_dir, finished.run_dir)
    assert process_state() == before


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"settings": {"data.batchsize": 2}}, "no setting `data.batchsize`. Did you mean 'data.batch_size'"),
        ({"settings": {"trainer": {"max_epoch": 2}}}, "Did you mean 'trainer.max_epochs'"),
        ({"settings": {"epochs": 2}}, "no setting `epochs`"),
        ({"settings": {"model.network.backbone.dept": 18}}, "Did you mean 'model.network.backbone.depth'"),
        ({"settings": {"data.frames": "many"}}, "`data.frames`: "),
        ({"settings": {"model.network.head": torch.nn.Identity()}}, "cannot be a Identity object"),
        ({"settings": {"trainer.calbacks": [Epochs()]}}, "Did you mean 'trainer.callbacks'"),
        ({"callbacks": [Epochs]}, "`callbacks` takes objects"),
    ],
)
def test_a_mistake_gets_a_sentence_without_flags_and_leaves_nothing(toy, arguments, said):
    with pytest.raises(arnet.ArnetError) as caught:
        fit(toy, **arguments)
    assert said in str(caught.value)
    assert "--" not in str(caught.value)
    assert not Path("run").exists()


def test_build_loads_the_start_and_weighs_the_classes(toy, finished):
    module, _ = build(toy, {"init_from": finished.last, "model.class_weights": {"moving left": 3}})
    torch.testing.assert_close(module.state_dict(), weights(finished.last), rtol=0, atol=0)
    assert module.objective.class_weights[0] == 3 * module.objective.class_weights[1]
    assert len(module.metadata.started_from) == 1


def test_build_refuses_settings_that_only_fit_uses(toy):
    with pytest.raises(arnet.ArnetError, match=r"`trainer\.max_epochs` would do nothing"):
        build(toy, {"trainer": {"max_epochs": 3}})


def test_the_seed_alone_fixes_what_build_gives(toy):
    first, again, other = (build(toy, {"seed_everything": seed}) for seed in (1, 1, 2))
    torch.testing.assert_close(first[0].state_dict(), again[0].state_dict(), rtol=0, atol=0)
    assert not torch.equal(*(next(module.parameters()) for module, _ in (first, other)))
    assert (first[1].seed, other[1].seed) == (1, 2)


PROGRAM = """
import arnet

settings = {settings!r}
for epochs in (1, 2):
    settings["trainer.max_epochs"] = epochs
    run = arnet.fit("tsm", scale="tiny", data={data!r}, run_dir="run", settings=settings)
    print(f"steps {{run.steps}} {{run.checkpoint.exists()}}\\n", end="")  # one write, as processes share the pipe
"""


def steps_printed(*arguments):
    printed = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=300)
    assert printed.returncode == 0, printed.stderr
    assert arnet.load("run/checkpoints/last.ckpt").metadata.devices == 2
    return sorted(line for line in printed.stdout.splitlines() if line.startswith("steps"))


@pytest.fixture
def on_two_devices(toy):
    settings = QUICK | {"trainer.devices": 2, "trainer.accelerator": "cpu", "trainer.limit_train_batches": 1}
    return PROGRAM.format(settings=settings, data=str(toy))


def test_a_script_fits_twice_on_two_devices(on_two_devices):
    Path("train.py").write_text(on_two_devices)
    assert steps_printed("train.py") == ["steps 1 True"] * 2 + ["steps 2 True"] * 2


def test_a_notebook_fits_twice_on_two_devices(on_two_devices):
    """It has no file to run again, and Lightning knows it by its prompt."""
    assert steps_printed("-c", f"import sys; sys.ps1 = 'In: '\n{on_two_devices}") == ["steps 1 True", "steps 2 True"]


def test_the_callers_own_wandb_run_stays_open(trained):
    with wandb.init(mode="offline", dir=Path.cwd()) as own:
        arnet.evaluate(last(trained), "out", settings={"trainer.logger": False}, report_clips=0)
        with pytest.raises(arnet.ArnetError, match=r'already open, which does not have wandb\.mode="disabled"'):
            arnet.evaluate(last(trained), "out", settings={"wandb.mode": "disabled"})
        assert wandb.run is own
        own.log({"after": 1})
    wandb.teardown()
