import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
import yaml
from wandb import wandb_agent

import arnet
from arnet.cluster import job_script, sweep_local, sweeping
from arnet.cluster.sweep_file import SweepFile
from tests.support.helpers import REPOSITORY, last, ok, read_json, refused, run, wandb_history, wandb_records
from tests.support.simulated import scores_of, write_result

EXAMPLES = REPOSITORY / "experiments" / "sweeps"
BASE = "methods: [tsm]\nsettings: {data.root: data}\n"

# Notes its command, and writes what the sweep looks for. A file named like `fit-tsm-seed1` is run first.
STAND_IN = """\
for word; do
    case $word in --run_dir=* | --out=*) folder=${word#*=} ;; --wandb.name=*) name=${word#*=} ;; esac
done
echo "$@" >>calls.txt
[ ! -e "$1-$name" ] || . "./$1-$name"
mkdir -p "$folder/checkpoints"
cp stand-in/report.json "$folder"
"""


@pytest.fixture
def calls(monkeypatch):
    """Puts the stand-in in arnet's place, and gives the commands that it has had since it was last asked."""
    Path("stand-in.sh").write_text(STAND_IN)
    write_result("stand-in", *scores_of([1, 0, 0, 0]))
    for module in (sweep_local, job_script):
        monkeypatch.setattr(module, "ARNET", ("bash", "stand-in.sh"))
    monkeypatch.setattr(sweeping, "check_settings", lambda *_: None)

    def taken():
        path = Path("calls.txt")
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return [line.split() for line in lines]

    return taken


def sweep(text, *flags):
    Path("grid.yaml").write_text(text)
    return run("sweep", "grid.yaml", *flags)


def planned(text):
    return {row["name"]: row for row in json.loads(ok(sweep(text, "--dry_run", "--json")).out)["runs"]}


def brief(commands):
    return [f"{words[0]} {words[-1].removeprefix('--wandb.name=')}" for words in commands]


def test_a_real_run_is_trained_tested_and_grouped(toy):
    settings = {"scale": "tiny", "data": {"root": str(toy), "num_workers": 0}, "trainer.max_epochs": 1}
    text = yaml.safe_dump({"name": "rates", "methods": ["tsm"], "settings": settings, "test": {"protocol": "2x1"}})
    (row,) = json.loads(ok(sweep(text + "grid: {optimizer.lr: [1e-5]}", "--json")).out)["runs"]
    folder = Path("runs/rates/tsm-lr=1e-05")
    report = read_json(folder / "test" / "report.json")
    assert (row["folder"], row["status"], row["metrics"]) == (str(folder), "finished", report["metrics"])
    assert report["protocol"]["clips"] == 2 and report["checkpoint"].endswith("best.ckpt")
    assert yaml.safe_load((folder / "config.yaml").read_text())["optimizer"]["init_args"]["lr"] == 1e-5
    records = [record.run for each in (folder, folder / "test") for record in wandb_records(each) if record.run.run_id]
    assert {(each.run_group, each.job_type) for each in records} == {("rates", "fit"), ("rates", "test")}


def test_the_example_has_its_twelve_runs():
    runs = planned((EXAMPLES / "hmdb51.yaml").read_text())
    assert len(runs) == 12 and not Path("runs").exists()
    flags = {"--method=tsm", "--data.root=data/hmdb51-2", "--optimizer.lr=0.001", "--seed_everything=0"}
    assert flags < set(runs["tsm-split2-seed0-lr=0.001"]["flags"])


@pytest.mark.proof
@pytest.mark.parametrize(("name", "count"), [("weizmann", 72), ("msr-action3d", 4), ("msr-action3d-skeletons", 3)])
def test_the_protocols_by_subject_name_methods_and_flags_that_exist(name, count):
    assert len(planned((EXAMPLES / f"{name}.yaml").read_text())) == count


def test_names_are_distinct_and_survive_growing_and_reordering(calls):
    small = planned(BASE + "grid: {optimizer.lr: [1e-3], data: {frames: [8]}}")
    large = planned(BASE + "grid: {data.frames: [4, 8], optimizer: {lr: [0.01, 0.001]}}")
    assert list(small) == ["tsm-frames=8-lr=0.001"] and len(large) == 4 and small.keys() < large.keys()
    awkward = planned(BASE + f"grid: {{init_from: [../a/b, ../a_b, {'x' * 300}1, {'x' * 300}2]}}")
    assert len(awkward) == 4 and all("/" not in name and len(name) < 140 for name in awkward)


def test_only_unfinished_work_runs_again(calls):
    Path("fit-tsm-seed0").write_text("exit 1")
    Path("test-tsm-seed1-test").write_text("exit 1")
    text = BASE + "seeds: [0, 1, 2]\n"
    refused(result := sweep(text), "2 of 3 runs failed", "tsm-seed0, tsm-seed1")
    assert result.out.splitlines()[-1].split() == ["tsm-seed2", "finished", "top1", "25.0%"]
    assert "--ckpt_path=runs/grid/tsm-seed2/checkpoints/last.ckpt" in calls()[-1]

    Path("fit-tsm-seed0").unlink()
    Path("test-tsm-seed1-test").unlink()
    ok(sweep(text))
    assert brief(calls()) == ["fit tsm-seed0", "test tsm-seed0-test", "test tsm-seed1-test"]
    ok(sweep(text))
    assert not calls()
    ok(sweep(text + "test: {protocol: 2x3}"))
    assert [words[0] for words in calls()] == ["test"] * 3
    ok(sweep(text.replace("data}", "data, trainer.max_epochs: 9}") + "test: false"))
    assert [words[0] for words in calls()] == ["fit"] * 3


def test_editing_a_config_file_unfinishes_its_runs(calls):
    text = "methods: [tsm]\nsettings: {config: mine.yaml}"
    Path("mine.yaml").write_text("trainer: {max_epochs: 1}")
    ok(sweep(text))
    assert planned(text)["tsm"]["status"] == "finished"
    Path("mine.yaml").write_text("trainer: {max_epochs: 2}")
    assert planned(text)["tsm"]["status"] == "unfinished"


@pytest.mark.parametrize("name", ["TERM", "USR1"])
@pytest.mark.parametrize("delay", [0, 0.2], ids=["as it starts", "later"])
def test_a_signal_reaches_the_fit_and_stops_the_sweep(calls, name, delay):
    waits = "for _ in $(seq 100); do sleep 0.1; done"
    Path("fit-tsm-seed0").write_text(f"trap 'touch saved; exit 1' {name}; sleep {delay}; kill -{name} $PPID; {waits}")
    result = sweep(BASE + "seeds: [0, 1]")
    assert result.status == 128 + signal.Signals[f"SIG{name}"] and Path("saved").exists()
    assert brief(calls()) == ["fit tsm-seed0"]
    assert result.out.split()[3:] == ["tsm-seed0", "stopped", "tsm-seed1", "pending"]


def test_python_gets_the_failures_in_the_result_and_a_stop_as_an_exception(calls):
    Path("grid.yaml").write_text(BASE + "seeds: [0, 1]")
    Path("fit-tsm-seed0").write_text("exit 1")
    with ThreadPoolExecutor() as pool:  # where no signal can be handled
        result = pool.submit(arnet.sweep, "grid.yaml").result()
    assert result.failed == ["tsm-seed0"]
    assert result.runs[1].metrics["top1"] == 0.25

    handler = signal.getsignal(signal.SIGTERM)
    Path("fit-tsm-seed0").write_text("kill -TERM $PPID; exec sleep 10")
    with pytest.raises(arnet.RunStopped, match="the same call continues"):
        arnet.sweep("grid.yaml")
    assert signal.getsignal(signal.SIGTERM) == handler


def test_the_marks_that_an_earlier_release_left_still_count(calls):
    folder = Path("runs/grid/tsm-split2-lr=0.01")
    (folder / "test").mkdir(parents=True)
    (folder / "finished.txt").write_text("a190075966fdb2f5\n")
    (folder / "test" / "finished.txt").write_text("94c317ae9edf16da\n")
    text = "methods: [tsm]\nsplits: [2]\nsettings: {data.root: 'data-{split}'}\ngrid: {optimizer.lr: [0.01]}\n"
    assert planned(text + "test: {protocol: 2x3}")[folder.name]["status"] == "finished"


def test_credentials_go_to_the_commands_alone(calls):
    text = "methods: [tsm]\ngrid: {data.root: ['s3://ann:hunter2@bucket/a']}"
    results = [ok(sweep(text, *flags)) for flags in (["--slurm", "--dry_run"], ["--json"])]
    assert ["--data.root=s3://ann:hunter2@bucket/a" in words for words in calls()] == [True, True]
    saved = [f"{path} {path.is_file() and path.read_text()}" for path in Path("runs").rglob("*")]
    assert "hunter2" not in str([saved, results])


def test_an_array_holds_the_unfinished_runs_and_never_loops_on_a_test(calls):
    ok(sweep(BASE + "seeds: [0]"))
    calls()
    text = BASE + "seeds: [0, 1, 2]"
    script = ok(sweep(text, "--slurm", "--dry_run")).out
    assert "#SBATCH --array=0-1\n" in script and "seed0" not in script

    def element():
        slurm = 'srun() { shift 2; "$@"; }; scontrol() { echo "$@"; }\n'
        environment = os.environ | {"SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "1"}
        done = subprocess.run(["bash", "-c", slurm + script], env=environment, capture_output=True, text=True)
        return done.returncode, "requeue 7_1" in done.stdout, [words[0] for words in calls()]

    Path("fit-tsm-seed2").write_text("exit 138")
    assert element() == (138, True, ["fit"])
    Path("fit-tsm-seed2").rename("test-tsm-seed2-test")
    assert element() == (138, True, ["fit", "test"])
    assert element() == (138, False, ["test"])
    Path("test-tsm-seed2-test").unlink()
    assert element() == (0, False, ["test"])
    assert [row["status"] for row in planned(text).values()] == ["finished", "pending", "finished"]


BOMB = "a0: &a0 [0, 0]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
MISTAKES = {
    "is a mapping": "",
    "not valid YAML on line": BASE + "seeds: [0, 1",
    "Did you mean 'seeds'": BASE + "seed: [0]",
    "again on line 3": BASE + "methods: [tsn]",
    "`seeds` must be a list": BASE + "seeds: []",
    "`optimizer.lr` must be a list": BASE + "grid: {optimizer.lr: 0.1}",
    "whole numbers": BASE + "seeds: [0, one]",
    "0.001 twice": BASE + "grid: {optimizer.lr: [0.001, 1e-3]}",
    "share the folder": BASE + "grid: {data.frames: [8, '8']}",
    "data.frames is given twice": BASE + "grid: {data.frames: [8], data: {frames: [4]}}",
    "keep one": BASE + "grid: {data.root: [a, b]}",
    "{split}": BASE + "splits: [1, 2]",
    "--out": BASE + "grid: {run_dir: [a, b]}",
    "names a folder": BASE + "name: ../elsewhere",
    "`test` must be": BASE + "test: 10x3",
    "List the methods": "settings: {data.root: data}",
    "Put data.root": "methods: [tsm]",
    "limit is 1000": BASE + "grid:\n" + "".join(f"  key{n}: [1, 2, 3]\n" for n in range(50)),
    "100000 values": BOMB,
    "wandb sweep": (EXAMPLES / "wandb-search.yaml").read_text(),
    "fit of tms: There is no method": BASE.replace("tsm", "tsm, tms"),
    "--data.frames": BASE + "grid: {data.frame: [4]}",
    "test of tsm: There is no option --protocl": BASE + "test: {protocl: 2x3}",
}


@pytest.mark.parametrize("words", MISTAKES)
def test_mistakes_are_caught_before_the_first_run(words):
    refused(sweep(MISTAKES[words]), words)
    assert not Path("runs").exists()


def test_resources_need_slurm():
    refused(sweep(BASE, "--gpus", 4), "--slurm")


@pytest.mark.proof
def test_a_wandb_agent_drives_fit(toy, monkeypatch):
    search = yaml.safe_load((EXAMPLES / "wandb-search.yaml").read_text())
    small = ["--scale=tiny", f"--data.root={toy}", "--data.num_workers=0", "--trainer.max_epochs=1"]
    agent = mock.Mock(_sweep_command=[*search["command"], *small], _function=None, _in_jupyter=False, _run_processes={})
    monkeypatch.setattr(wandb_agent, "AgentProcess", started := mock.Mock())
    for trial, position, rate in (("first", 0, 1e-5), ("second", 1, 0.01)):
        values = {key: each["values"][position] for key, each in search["parameters"].items() if "values" in each}
        arguments = {key: {"value": value} for key, value in (values | {"optimizer.lr": rate}).items()}
        assert arguments.keys() == search["parameters"].keys()
        # The agent's own code turns what the service would send into a command, an environment and a file.
        with mock.patch.dict(os.environ, WANDB_SWEEP_ID="search1", WANDB_MODE="offline"):
            wandb_agent.Agent._command_run(agent, {"run_id": trial, "program": "", "args": arguments})
        command, environment = started.call_args.kwargs["command"], started.call_args.kwargs["env"]
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
        subprocess.run(command, env=environment, check=True, timeout=300)

        folder = Path("runs/search") / trial
        config = yaml.safe_load((folder / "config.yaml").read_text())
        assert (config["method"], config["optimizer"]["init_args"]["lr"]) == (values["method"], rate)
        assert (config["data"]["augmentation"]["flip"], config["data"]["stride"]) == [(True, None), (False, 2)][
            position
        ]
        runs = {(record.run.run_id, record.run.sweep_id) for record in wandb_records(folder) if record.run.run_id}
        assert runs == {(trial, "search1")}
        assert search["metric"]["name"] in wandb_history(folder) and last(folder).exists()


def test_off_is_a_method_though_yaml_reads_it_as_false(tmp_path):
    (tmp_path / "grid.yaml").write_text("methods: [tsn, off]\nsettings: {data.root: data}")
    assert SweepFile.read(tmp_path / "grid.yaml").axes["method"] == ["tsn", "off"]
