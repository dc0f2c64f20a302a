"""The scripts run under bash here, with stand-ins for SLURM's programs. tests/cluster has the real ones."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import arnet
from tests.support.helpers import ok, refused, run

FIT = ("fit", "--method", "tsm", "--data.root", "/only/on/the/nodes")
TEST = ("test", "--ckpt_path", "later.ckpt")
PACK = ("pack", "videos", "data")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Writes programs into a folder that is the whole PATH."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def write(name, body):
        (folder / name).write_text(f"#!/bin/bash\nPATH={os.defpath}\ncd {tmp_path}\n{body}\n")
        (folder / name).chmod(0o755)

    return write


@pytest.fixture
def launch(program, tmp_path):
    """Runs a script whose step is `step`, and gives its status, srun's arguments and scontrol's."""

    def execute(script, step="exit 0", **environment):
        program("srun", f'printf \'%s\\0\' "$OLDPWD" "$@" >srun.txt; {step}')
        program("scontrol", 'echo -n "$@" >scontrol.txt')
        (tmp_path / "scontrol.txt").write_text("")
        environment = os.environ | {"SLURM_JOB_ID": "7"} | environment
        done = subprocess.run(["/bin/bash", "-c", script], env=environment, cwd=tmp_path / "bin", timeout=20)
        words = (tmp_path / "srun.txt").read_bytes().decode().split("\0")[:-1]
        return done.returncode, words, (tmp_path / "scontrol.txt").read_text()

    return execute


def script_of(*arguments):
    return ok(run("submit", "--dry_run", *arguments)).out


def directives(script):
    return {line.removeprefix("#SBATCH ") for line in script.splitlines() if line.startswith("#SBATCH")}


def test_the_script_asks_for_one_task_for_each_gpu(launch):
    resources = ("--nodes", 2, "--gpus", "a100:4", "--partition", "gpu", "--mem=64G", "--sbatch", "--exclusive")
    script = script_of(*resources, "--sbatch=--comment=a b # c", *FIT)
    asked = {"--nodes=2", "--ntasks-per-node=4", "--gres=gpu:a100:4", "--partition=gpu", "--mem=64G", "--exclusive"}
    assert directives(script) >= asked | {"--requeue", "--open-mode=append", '--comment="a b # c"'}
    assert "--cpus-per-task=4" in directives(script) and "--cpus-per-task=4" in launch(script)[1]
    assert not Path("runs").exists()


def test_options_may_stand_anywhere():
    script = script_of("--cpus", 8, *PACK)
    assert script_of(*PACK, "--cpus", 8) == script_of("--cpus=8", "--", "arnet", *PACK) == script


def test_arguments_and_folders_stay_text(launch, tmp_path, monkeypatch):
    (folder := tmp_path / "100%j $(touch made) it's").mkdir()
    monkeypatch.chdir(folder)
    awkward = "a 'b' \"c\" $(touch made) `touch made`; * \\ {x}\r\n#SBATCH --nodes=9\né"
    script = script_of("pack", awkward, "out")
    _, words, _ = launch(script)
    assert words[0] == str(folder) and words[-6:] == [sys.executable, "-m", "arnet", "pack", awkward, "out"]
    assert not list(tmp_path.rglob("made")) and "\r" not in script
    assert "/100%%j $(touch made) it's/runs/logs/pack-%j.out\"" in script


@pytest.mark.parametrize(
    ("limit", "seconds"), [("1", 20), ("10", 60), ("10:00", 60), ("0:20:00", 120), ("2-0", 300), ("0-0:30", 180)]
)
def test_the_warning_leaves_time_to_work(limit, seconds):
    assert {f"--time={limit}", f"--signal=USR1@{seconds}"} <= directives(script_of("--time", limit, *PACK))


def test_only_the_warning_requeues_a_job(launch):
    script = script_of("--max_restarts", 3, *FIT)
    assert launch(script, "exit 138", SLURM_RESTART_COUNT="2")[::2] == (138, "requeue 7")
    assert launch(script, "exit 138", SLURM_RESTART_COUNT="3")[::2] == (138, "")
    for status in (0, 1, 137, 143):
        assert launch(script, f"exit {status}")[::2] == (status, "")
    # Cancelled while it was saving for the warning.
    assert launch(script, "kill -TERM $PPID; sleep 0.1; exit 138")[::2] == (138, "")


def test_an_evaluation_does_not_loop_at_its_time_limit(launch):
    script = script_of("--time", 5, *TEST)
    assert "--signal" not in script
    assert launch(script, "exit 138")[::2] == (138, "")


def test_an_element_packs_its_part_and_requeues_alone(launch):
    script = script_of("--array", 4, *PACK)
    _, words, asked = launch(script, "exit 138", SLURM_ARRAY_JOB_ID="7", SLURM_ARRAY_TASK_ID="4")
    assert "--array=1-4" in directives(script)
    assert words[-2:] == ["--part", "4/4"] and asked == "requeue 7_4"


def test_credentials_reach_only_sbatch(program):
    command = ("fit", "--method", "tsm", "--data.root", "https://ann:hunter2@data.invalid/clips")
    program("sbatch", "cat >received.txt; echo '41;cluster'")
    shown, sent = ok(run("submit", *command, "--dry_run")), ok(run("submit", *command))
    assert "https://data.invalid/clips" in shown.out and "job 41;" in sent.out
    assert "hunter2" not in shown.out + shown.err + sent.out + sent.err
    holders = [path.name for path in Path().rglob("*") if path.is_file() and "hunter2" in path.read_text()]
    assert holders == ["received.txt"] and Path("runs/logs").is_dir()


def test_python_submits_what_the_command_does(program):
    job = arnet.JobOptions(gpus=4, time="1:00:00")
    settings = {"method": "tsm", "data": {"root": Path("data")}, "trainer.max_epochs": 3, "trust": ["mine", "ours"]}
    flags = ("--method=tsm", "--data.root=data", "--trainer.max_epochs=3", "--trust=mine", "--trust=ours")
    planned = arnet.submit("fit", settings, job=job, dry_run=True)
    assert planned.job is None
    assert planned.script == script_of("--gpus", 4, "--time", "1:00:00", "fit", *flags)

    program("sbatch", "cat >received.txt; echo 41")
    assert arnet.submit("pack", {"sound": True, "out": "data", "source": "videos"}, array=2).job == "41"
    assert Path("received.txt").read_text() == script_of("--array", 2, *PACK, "--sound=true")


@pytest.mark.parametrize(
    ("command", "settings", "words"),
    [
        ("fit", {"method": "tsm", "data.root": "data", "trainer.max_epoch": 3}, "max_epochs"),
        ("fit", {"method": "tsm", "data.root": "data", "trainer.callbacks": [object()]}, "cannot be given objects"),
        ("test", {"protocol": "10x3"}, "ckpt_path"),
        ("test", {"ckpt_path": "later.ckpt", "report_clips": "many"}, "whole number"),
        ("pack", {"source": "videos"}, "`out`"),
        ("pack", {"source": "videos", "out": "data", "short_sid": 128}, "short_side"),
    ],
)
def test_a_python_callers_mistakes_are_caught_without_talk_of_flags(command, settings, words):
    with pytest.raises(arnet.ArnetError, match=words) as caught:
        arnet.submit(command, settings, dry_run=True)
    assert "--" not in str(caught.value)


def test_a_missing_or_refusing_sbatch_gives_one_sentence(program):
    refused(run("submit", *PACK), "no sbatch", "--dry_run")
    program("sbatch", "echo 'sbatch: error: invalid partition specified: gpus' >&2; exit 1")
    refused(run("submit", *PACK), "refused the job: invalid partition specified: gpus.")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "Name the command"),
        (("fti",), "'fit'"),
        (("sweep", "grid.yaml"), "--slurm"),
        ((*FIT, "--trainer.max_epoch", 3), "--trainer.max_epochs"),
        ((*FIT, "--trainer.max_epochs", "many"), "max_epochs"),
        (FIT[:3], "--data.root"),
        ((*FIT, "--print_config"), "runs nothing"),
        ((*FIT, "--partiton", "gpu"), "--partition"),
        (("test",), "ckpt_path"),
        ((*TEST, "--protocol", "10x2"), "crops"),
        ((*TEST, "--trainer.devics", 2), "--trainer.devices"),
        ((*PACK, "--short_sid", 128), "--short_side"),
        (("--nodes", 0, *FIT), "--nodes"),
        (("--gpus", "all", *FIT), "--gpus"),
        (("--gpus", 2, "--tasks", 3, *FIT), "--tasks"),
        (("--time", "4h", *FIT), "4:00:00"),
        (("--name", "bash", *FIT), "--name"),
        (("--sbatch=--job-name=bash", *FIT), "--name"),
        (("--partition", "gpu\ntouch made", *FIT), "one line"),
        (("--sbatch=--qos=a\ntouch made", *FIT), "one line"),
        (("--name", 'a" --nodes="9', *FIT), "--name"),
        (("--sbatch", "qos", *FIT), "long option"),
        (("--array", 2, *FIT), "only for pack"),
        (("--nodes", 2, *PACK), "--array"),
        ((*FIT, "--time"), "needs a value"),
    ],
)
def test_mistakes_are_caught_before_the_queue(program, arguments, words):
    program("sbatch", "touch submitted; echo 1")
    refused(run("submit", *arguments), words)
    assert not Path("submitted").exists()
