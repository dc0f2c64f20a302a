"""Jobs on a real SLURM of three nodes, which runs in namespaces of its own with only a loopback interface."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
import torch
import yaml

from tests.support.helpers import ARNET, NO_WANDB, digests, fit_arguments, last, ok, read_csv, read_json, run, weights

pytestmark = pytest.mark.cluster

CONFIG = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
# A requeued job waits for its old credential to expire.
AuthInfo=socket={folder}/munge.sock,cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
GresTypes=gpu
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
MinJobAge=3600
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdSpoolDir={folder}/%n
SlurmdPidFile={folder}/%n.pid
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs=1
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs=1
NodeName=n3 NodeHostname={host} NodeAddr=127.0.0.1 Port=17003 CPUs=2 Gres=gpu:2
# The first two are one machine, on which binding would give both the same core.
PartitionName=usual Nodes=n1,n2 Default=YES PriorityTier=1 CpuBind=none
PartitionName=urgent Nodes=n1,n2 PriorityTier=2 CpuBind=none
PartitionName=bound Nodes=n3
"""
# SLURM hands out any device files as GPUs.
GPUS = "NodeName=n3 Name=gpu File=/dev/null,/dev/zero\n"

# This is process 1 of its namespace. It ends when its input closes, even if pytest is killed, and all else with it.
DAEMONS = """\
set -e
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with no address but 127.0.0.1, looking up any fails
mkdir state n1 n2 n3
mungekey --create --keyfile "$PWD/munge.key"
munged --force --socket "$PWD/munge.sock" --key-file "$PWD/munge.key" --pid-file "$PWD/munge.pid" \\
    --log-file "$PWD/munge.log" --seed-file "$PWD/munge.seed"
slurmctld -D &
slurmd -D -N n1 &
slurmd -D -N n2 &
slurmd -D -N n3 &
touch started
read -r
"""
ENDED = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Still waiting after {seconds} seconds. The jobs wrote:\n{logs()}")
        time.sleep(0.2)
    return found


def logs():
    return "\n".join(path.read_text() for path in sorted(Path().glob("**/logs/*.out")))


@dataclass
class Slurm:
    process: int
    folder: Path

    def __call__(self, *command):
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM_", "SBATCH_"))}
        environment |= {"SLURM_CONF": str(self.folder / "slurm.conf"), "OMP_NUM_THREADS": "1"}
        environment |= {"MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo", "WANDB_MODE": "offline"}
        inside = ["nsenter", f"--net=/proc/{self.process}/ns/net", *map(str, command)]
        done = subprocess.run(inside, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def submit(self, *arguments):
        return re.search(r"Submitted job (\d+)", self(ARNET, *arguments))[1]

    def field(self, job, name):
        """One value for each element of an array."""
        return re.findall(rf"\b{name}=(\S+)", self("scontrol", "show", "job", job))

    def end_of(self, job, seconds=240):
        wait_until(lambda: all(state in ENDED for state in self.field(job, "JobState")), seconds)
        return self.field(job, "JobState")


@pytest.fixture(scope="module")
def daemons(tmp_path_factory):
    missing = [name for name in ("slurmd", "slurmctld", "sbatch", "munged", "ip") if not shutil.which(name)]
    if missing or os.geteuid():
        pytest.fail("These tests need root, SLURM, munge and iproute2: run `make cluster-tests` as root.")
    folder = tmp_path_factory.mktemp("slurm")
    (folder / "slurm.conf").write_text(CONFIG.format(folder=folder, host=socket.gethostname().partition(".")[0]))
    (folder / "gres.conf").write_text(GPUS)
    command = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child", "bash", "-c", DAEMONS]
    environment = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}
    with (folder / "daemons.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=log, stderr=log)
    try:
        wait_until(lambda: (folder / "started").exists() or process.poll() is not None, 30)
        assert process.poll() is None, (folder / "daemons.log").read_text()
        slurm = Slurm(process.pid, folder)
        wait_until(lambda: slurm("sinfo", "-h", "-p", "usual,bound", "-o", "%D %T") == "3 idle\n", 60)
        yield slurm
    finally:
        process.stdin.close()
        process.wait(30)


@pytest.fixture
def slurm(daemons, tmp_path, monkeypatch):
    # Every job runs in a folder whose name both the shell and SLURM would like to expand.
    (folder := tmp_path / "50%j of $HOME's runs").mkdir()
    monkeypatch.chdir(folder)
    yield daemons
    daemons("scancel", "--user=root")
    wait_until(lambda: not daemons("squeue", "-h"), 90)


def steps(run_dir):
    path = Path(run_dir) / "metrics.csv"
    return [int(row["step"]) for row in read_csv(path) if row.get("train/loss")] if path.exists() else []


def small_fit(toy, run_dir, *flags, epochs):
    return fit_arguments(toy, run_dir, "--data.batch_size", 2, "--data.num_workers", 1, *flags, epochs=epochs)


def test_a_preempted_job_of_two_nodes_finishes_as_the_same_run(slurm, toy):
    job = slurm.submit("submit", "--nodes", 2, "--cpus", 1, *small_fit(toy, "run", epochs=10))
    wait_until(lambda: len(steps("run")) >= 3)
    slurm("sbatch", "--partition=urgent", "--nodes=2", "--output=/dev/null", "--wrap=true")
    assert slurm.end_of(job) == ["COMPLETED"], logs()
    assert slurm.field(job, "Restarts") == ["1"]
    assert "DUE TO PREEMPTION" in logs() and "SIGTERM" in logs()

    launcher = (sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1")
    slurm(*launcher, "-m", "arnet", *small_fit(toy, "unbroken", *NO_WANDB, epochs=10))
    assert 0 < int(re.search(r"Resuming .* step (\d+)", logs())[1]) < steps("unbroken")[-1]
    assert steps("run") == steps("unbroken")
    torch.testing.assert_close(weights(last(Path("run"))), weights(last(Path("unbroken"))), rtol=0, atol=0)
    launches = [path.name for path in Path("run").glob("wandb/offline-run-*/run-*.wandb")]
    assert len(launches) == 2 and len(set(launches)) == 1


def test_a_job_requeues_itself_before_its_time_limit_but_not_when_cancelled(slurm, toy):
    job = slurm.submit("submit", "--time", 2, *small_fit(toy, "run", *NO_WANDB, epochs=10_000))
    wait_until(lambda: slurm.field(job, "Restarts") == ["1"], 150)
    assert "SIGUSR1" in logs() and "TIME LIMIT" not in logs()
    saved = int(wait_until(lambda: re.search(r"Resuming .* step (\d+)", logs()))[1])
    wait_until(lambda: max(steps("run"), default=0) > saved + 3)
    slurm("scancel", job)
    assert slurm.end_of(job) == ["CANCELLED"]
    assert slurm.field(job, "Restarts") == ["1"]
    assert "SIGTERM" in logs()


def test_one_task_where_two_devices_are_asked_stops_at_once(slurm, toy):
    job = slurm.submit("submit", *small_fit(toy, "run", "--trainer.devices", 2, epochs=1))
    assert slurm.end_of(job, seconds=45) == ["FAILED"]
    assert slurm.field(job, "Restarts") == ["0"]
    assert re.search("^arnet: .*--trainer.devices", logs(), re.MULTILINE) and "Traceback" not in logs()


OWN_SHARE = """
import os, torch
from lightning import Trainer
from arnet.config.launch import Launch
from arnet.core.machine import cores_for_each
torch.cuda.device_count = lambda: len(os.environ["CUDA_VISIBLE_DEVICES"].split(","))
launch = Launch.detect()
trainer = Trainer(accelerator=launch.accelerator("auto"), devices=launch.per_node, plugins=launch.plugins())
share = f"bound to {os.sched_getaffinity(0)}, uses {cores_for_each(trainer.num_devices)}"
print(f"rank {trainer.global_rank} of {trainer.world_size} on {trainer.strategy.root_device}, {share}")
"""


@pytest.mark.parametrize(
    ("flags", "gpus"), [(["--cpus-per-task=1", "--gres=gpu:2"], (0, 1)), (["--gpus-per-task=1"], (0, 0))]
)
def test_each_task_takes_its_own_core_and_gpu(slurm, flags, gpus):
    said = slurm("srun", "--partition=bound", "--ntasks=2", *flags, sys.executable, "-c", OWN_SHARE)
    for rank, gpu in enumerate(gpus):
        assert f"rank {rank} of 2 on cuda:{gpu}, bound to {{{rank}}}, uses 1" in said


def test_a_sweep_runs_as_an_array_whose_elements_requeue_alone(slurm, toy):
    settings = {"scale": "tiny", "data.root": str(toy), "data.num_workers": 0, "trainer.max_epochs": 20}
    Path("grid.yaml").write_text(yaml.safe_dump({"methods": ["tsm"], "seeds": [0, 1], "settings": settings}))
    job = slurm.submit("sweep", "grid.yaml", "--slurm")
    wait_until(lambda: steps("runs/grid/tsm-seed1"))
    slurm("scancel", "--signal=USR1", f"{job}_1")  # the last element, which has the whole array's id
    assert slurm.end_of(job) == ["COMPLETED", "COMPLETED"], logs()
    assert [slurm.field(f"{job}_{index}", "Restarts") for index in (0, 1)] == [["0"], ["1"]]
    for seed in (0, 1):
        assert read_json(Path(f"runs/grid/tsm-seed{seed}/test/report.json"))["videos"]["evaluated"] == 11
    again = slurm(ARNET, "sweep", "grid.yaml", "--slurm")
    assert again.count(" finished ") == 2 and "Submitted" not in again


def test_a_pack_shared_among_an_array_equals_a_plain_one(slurm, toy_videos):
    job = slurm.submit("submit", "--array", 3, "pack", toy_videos, "shared")
    wait_until(lambda: f"{job}_1.0" in slurm("squeue", "--steps", "-h", "-o", "%i").split())
    time.sleep(0.5)  # the step is listed just before its process starts
    slurm("scancel", "--signal=USR1", f"{job}_1")
    assert slurm.end_of(job) == ["COMPLETED"] * 3, logs()
    assert slurm.field(f"{job}_1", "Restarts") == ["1"]
    ok(run("pack", toy_videos, "plain"))
    assert digests(Path("shared")) == digests(Path("plain"))
