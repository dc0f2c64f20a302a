"""Several processes, as Lightning, torchrun and SLURM start them."""

import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from lightning import Trainer
from lightning.pytorch.utilities import rank_zero_only

import arnet
from arnet.config.launch import Launch
from arnet.core.errors import ArnetError
from arnet.metrics.scores import VideoScores
from tests.support.helpers import (
    ARNET,
    NO_WANDB,
    class_folders,
    column,
    digests,
    fit_arguments,
    free_port,
    last,
    ok,
    refused,
    run,
    weights,
)


@pytest.fixture(scope="module")
def datasets(tmp_path_factory):
    """A dataset of any number of videos, in shards of any size."""
    folder = tmp_path_factory.mktemp("ranks")
    names = [path.relative_to(folder) for path in sorted(class_folders(folder / "v", count=9, frames=1).glob("*/*"))]

    def dataset(videos, per_shard):
        rows = [f"{name}#{split},a,{split}" for split in ("train", "val") for name in names[:videos]]
        for row in rows:
            if not (link := folder / row.split(",")[0]).exists():
                link.symlink_to(row.split("#")[0].rpartition("/")[2])
        (manifest := folder / f"{videos}.csv").write_text("\n".join(["path,label,split", *rows]))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("arnet.data.pack.sharding.SHARD_VIDEOS", per_shard)
            ok(run("pack", manifest, out := folder / f"{videos}-{per_shard}"))
        assert len(list(out.glob("val/*.tar"))) == -(-videos // per_shard)
        return out

    return dataset


@given(
    videos=st.integers(1, 18),
    per_shard=st.sampled_from([1, 4, 256]),
    ranks=st.integers(1, 5),
    workers=st.integers(0, 2),
    batch_size=st.integers(1, 6),
)
def test_ranks_take_equal_steps_and_score_each_video_once(datasets, videos, per_shard, ranks, workers, batch_size):
    root, steps, trained, scores = datasets(videos, per_shard), set(), [], VideoScores()
    for rank in range(ranks):
        data = arnet.VideoDataModule(root, frames=1, size=8, batch_size=batch_size, num_workers=workers)
        on_cpu = SimpleNamespace(root_device=torch.device("cpu"))
        data.trainer = SimpleNamespace(
            global_rank=rank, world_size=ranks, num_devices=1, training=False, strategy=on_cpu
        )
        data.setup("fit")
        training, validation = data.train_dataloader(), data.val_dataloader()
        batches, held_out = list(training), list(validation)
        # A rank with no batch, an empty one or fewer than it announced would leave the others waiting.
        assert (len(batches), len(held_out)) == (len(training), len(validation)) and held_out
        assert all(0 < len(batch.positions) <= batch_size for batch in batches + held_out)
        steps.add(len(batches))
        trained += [position for batch in batches for position in batch.positions.tolist()]
        for batch in held_out:
            scores.update(batch.positions, torch.ones(len(batch.labels), 2), batch.labels, batch.labels)
    assert len(steps) == 1 and set(trained) == set(range(videos)) and len(trained) < videos + ranks
    assert scores.collect().positions.tolist() == list(range(videos))


def slurm_task(rank, tasks, nodes=1):
    place = {"PROCID": rank, "LOCALID": rank % (tasks // nodes), "NODEID": rank // (tasks // nodes)}
    job = {"JOB_ID": 1, "JOB_NAME": "job", "STEP_ID": 0, "NTASKS": tasks, "NNODES": nodes}
    return {f"SLURM_{name}": str(value) for name, value in (job | place).items()}


def as_slurm_tasks(commands, nodes):
    meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port())}
    tasks = [
        subprocess.Popen(
            [ARNET, *map(str, command)],
            env=os.environ | meeting | slurm_task(rank, len(commands), nodes),
            stderr=subprocess.PIPE,
            text=True,
        )
        for rank, command in enumerate(commands)
    ]
    try:
        return [(task.communicate(timeout=600)[1], task.returncode) for task in tasks]
    finally:
        for task in tasks:
            task.kill()


def test_four_ranks_of_two_workers_share_one_shard_and_only_the_first_logs(tmp_path):
    """Two nodes of two tasks, which the command is not told of. There are fewer validation videos than ranks."""
    ok(run("pack", class_folders(tmp_path / "videos", count=12), "data"))
    command = fit_arguments(
        "data", "run", "--data.num_workers", 2, "--data.batch_size", 2, "--data.frames", 2, epochs=2
    )
    (said, status), *others = as_slurm_tasks([command] * 4, nodes=2)
    assert (status, [status for _, status in others]) == (0, [0, 0, 0]), said
    assert "Total batch size 8" in said and not any("Epoch" in err or "W&B" in err for err, _ in others)
    assert len(column(tmp_path / "run", "train/loss")) == 2 * 3 and len(column(tmp_path / "run", "val/top1")) == 2
    assert len(list(tmp_path.glob("run/wandb/offline-run-*"))) == 1


@pytest.mark.proof
def test_nodes_that_do_not_share_the_run_folder_stop(trained, toy, tmp_path):
    shutil.copytree(trained, "first", symlinks=True)
    outcomes = as_slurm_tasks(
        [fit_arguments(toy, folder, *NO_WANDB, epochs=4) for folder in ("first", "second")], nodes=2
    )
    assert all(status == 1 and "storage that all nodes share" in err for err, status in outcomes)


@pytest.mark.parametrize(
    ("environment", "flags", "cause"),
    [
        (slurm_task(0, 1), ("--trainer.devices", 2), "SLURM started 1: set --ntasks-per-node=2"),
        (slurm_task(0, 1), ("--trainer.num_nodes", 2), "--trainer.num_nodes is 2, but the job runs on 1"),
        ({"SLURM_NTASKS": "2", "SLURMD_NODENAME": "n1"}, (), "put `srun` before `arnet`"),
        (slurm_task(0, 4, 2) | {"SLURM_STEP_TASKS_PER_NODE": "3,1"}, (), "unevenly"),
    ],
)
def test_a_job_with_other_tasks_than_expected_stops_at_once(toy, tmp_path, monkeypatch, environment, flags, cause):
    monkeypatch.setattr(os, "environ", os.environ | environment)
    refused(run(*fit_arguments(toy, "run", *flags)), cause)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("environment", "own_cores", "workers"),
    [
        ({}, 16, 3),
        (slurm_task(1, 4) | {"SLURM_CPUS_PER_TASK": "4"}, 4, 3),
        (slurm_task(1, 8, nodes=2) | {"SLURM_CPUS_ON_NODE": "24"}, 6, 5),
        (slurm_task(1, 4) | {"SLURM_CPUS_PER_TASK": "4"}, 64, 3),
        (slurm_task(0, 1) | {"SLURM_CPUS_PER_TASK": "16"}, 16, 3),
    ],
    ids=["no launcher", "bound", "bound on whole nodes", "not bound", "torchrun in one task"],
)
def test_each_of_four_gpus_decodes_on_its_own_cores(toy, monkeypatch, environment, own_cores, workers):
    monkeypatch.setattr(os, "environ", os.environ | environment)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(own_cores), raising=False)
    assert arnet.VideoDataModule(toy, num_workers="auto").workers("cuda", 4) == workers


def test_tasks_that_see_one_gpu_each_all_take_it_and_keep_their_ranks(toy, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ | slurm_task(6, 8, nodes=2))
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    with pytest.raises(ArnetError, match="4 tasks on a node with one GPU"):
        Launch.detect().accelerator("auto")
    assert Launch.detect().accelerator("cpu") == "cpu"

    class Started(BaseException):
        pass

    def fit(trainer, *arguments, **options):
        raise Started(trainer.strategy.root_device, trainer.global_rank, trainer.world_size)

    os.environ["SLURM_GPUS_PER_TASK"] = "1"
    monkeypatch.setattr(Trainer, "fit", fit)
    monkeypatch.setattr(rank_zero_only, "rank", rank_zero_only.rank)
    with pytest.raises(Started) as started:
        run(*fit_arguments(toy, "run", "--trainer.accelerator", "auto", "--trainer.precision", "32-true", *NO_WANDB))
    assert started.value.args == (torch.device("cuda", 0), 6, 8)


def test_commands_of_one_process_run_in_the_script_of_a_job_of_many(trained, toy, toy_videos, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ | {"SLURM_NTASKS": "4", "SLURMD_NODENAME": "n1"})
    assert "moving" in ok(run("predict", "--ckpt_path", last(trained), toy_videos / "val/moving left/0001.mp4")).out
    assert "#SBATCH" in ok(run("submit", "--dry_run", *fit_arguments(toy, "run"))).out


def torchrun():
    meeting = ["--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    return [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", *meeting]


def test_under_torchrun_synchronised_batch_norm_makes_two_processes_one(tmp_path):
    """The one step is over all eight videos, however they are shared out."""
    ok(run("pack", class_folders(tmp_path / "videos", count=4), "data", "--into", "train"))
    flags = ("--optimizer", "torch.optim.SGD", "--optimizer.lr", 0.05, "--trainer.precision", "32-true", *NO_WANDB)
    ok(run(*fit_arguments("data", "one", *flags, "--data.batch_size", 8)))
    command = fit_arguments("data", "two", *flags, "--data.batch_size", 4, "--trainer.sync_batchnorm", "true")
    subprocess.run([*torchrun(), "-m", "arnet", *map(str, command)], check=True, timeout=600)
    assert arnet.load(last(tmp_path / "two")).metadata.devices == 2
    # Rounding can flip a ReLU, which shows in the trunk's gradients. The next test checks those without one.
    two, one = (
        {key: value for key, value in weights(last(tmp_path / name)).items() if "running" in key or "head" in key}
        for name in ("two", "one")
    )
    torch.testing.assert_close(two, one, rtol=1e-4, atol=1e-5)


GRADIENTS = """
import copy, torch
from torch import distributed, nn
from arnet.modules.synced_norm import SyncBatchNorm
from timm.layers import BatchNormAct2d
distributed.init_process_group("gloo")
torch.manual_seed(0)
with_activation = BatchNormAct2d(3, act_layer="silu")
whole = nn.Sequential(nn.Conv3d(3, 3, 1), nn.BatchNorm3d(3), nn.Tanh(), nn.Flatten(2, 3), with_activation)
clips, weights = torch.randn(7, 3, 2, 5, 5), torch.randn(7, 3, 10, 5)
shared, mine = SyncBatchNorm().apply(copy.deepcopy(whole)), slice(distributed.get_rank(), None, 2)
(whole(clips) * weights).sum().backward()
(shared(clips[mine]) * weights[mine]).sum().backward()
for expected, parameter in zip(whole.parameters(), shared.parameters()):
    distributed.all_reduce(parameter.grad)
    torch.testing.assert_close(parameter.grad, expected.grad, rtol=1e-4, atol=1e-4)
"""


@pytest.mark.proof
def test_synchronised_batch_norm_has_the_gradients_of_one_batch(tmp_path):
    (tmp_path / "gradients.py").write_text(GRADIENTS)
    subprocess.run([*torchrun(), "gradients.py"], check=True, timeout=600)


def test_parts_of_a_pack_come_to_the_bytes_of_a_whole_one(toy_videos, toy, tmp_path):
    assert "The last part to finish" in ok(run("pack", toy_videos, "data", "--part", "2/3")).out
    assert not (tmp_path / "data/dataset.json").exists()
    parts = [
        subprocess.Popen([ARNET, "pack", toy_videos, "data", "--part", part], stderr=subprocess.PIPE, text=True)
        for part in ("1/3", "3/3")
    ]
    said = [part.communicate(timeout=300)[1] for part in parts]
    assert [part.returncode for part in parts] == [0, 0], said
    assert ["19/19" in said[0], "18/18" in said[1]] == [True, True]
    assert digests(tmp_path / "data") == digests(toy)
    assert "holds 37 train" in ok(run("pack", toy_videos, "data", "--part", "2/3")).out
    refused(run("pack", toy_videos, "data", "--part", "0/3"), "counted from 1")
