import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from lightning import Callback

from tests.support.faults import serving
from tests.support.helpers import (
    REPOSITORY,
    column,
    fit_arguments,
    last,
    ok,
    read_csv,
    read_json,
    run,
    spawn,
    wandb_history,
    wandb_records,
)


def table(folder, name):
    (path,) = folder.glob(f"wandb/offline-run-*/files/media/table/test/{name}_*.table.json")
    return read_json(path)


def test_the_offline_run_holds_the_config_and_every_logged_metric(trained):
    config = {
        item.key: json.loads(item.value_json) for record in wandb_records(trained) for item in record.run.config.update
    }
    assert (config["method"], config["data"]["size"]) == ("tsm", 48)
    history, rows = wandb_history(trained), read_csv(trained / "metrics.csv")
    for name in ("train/loss", "train/lr", "train/clips_per_second", "train/data_wait", "val/top1"):
        assert history[name] == pytest.approx([float(row[name]) for row in rows if row[name]])
    assert {"val/per_class.path", "val/confusion_matrix_table.path"} <= history.keys()


def test_a_test_logs_its_tables_and_no_footage(trained, tmp_path):
    ok(run("test", "--ckpt_path", last(trained), "--out", "out"))
    out = tmp_path / "out"
    report, rows = read_json(out / "report.json"), read_csv(out / "predictions.csv")
    assert wandb_history(out)["test/top1"] == pytest.approx([report["metrics"]["top1"]])
    assert table(out, "per_class")["data"] == [list(row.values()) for row in report["per_class"]]
    pairs = [[row["label"], row["predicted"]] for row in rows]
    cells = table(out, "confusion_matrix_table")["data"]
    assert sum(cell[2] for cell in cells) == 11 and all(cell[2] == pairs.count(cell[:2]) for cell in cells)
    assert {path.name for folder in (out, trained) for path in folder.glob("wandb/offline*/files/media/*")} == {"table"}


def test_footage_is_uploaded_when_asked(trained, tmp_path):
    ok(run("test", "--ckpt_path", last(trained), "--out", "out", "--wandb.upload_videos", 2))
    uploads = tmp_path.glob("out/wandb/offline-run-*/files/media/videos/**/*.mp4")
    assert [b"avc1" in path.read_bytes() for path in uploads] == [True, True]  # H.264, which a browser plays


def test_a_resumed_run_keeps_its_id(trained, toy, tmp_path):
    shutil.copytree(trained, "run", symlinks=True)
    ok(run(*fit_arguments(toy, "run", epochs=4)))
    assert len({record.run.run_id for record in wandb_records(tmp_path / "run") if record.HasField("run")}) == 1
    assert len(wandb_history(tmp_path / "run")["val/top1"]) == 4


@pytest.mark.parametrize(
    ("environment", "mode"),
    [
        ({}, "offline"),
        ({"WANDB_API_KEY": "a" * 40}, "online"),
        ({"NETRC": "netrc"}, "online"),
        ({"WANDB_API_KEY": "a" * 40, "WANDB_MODE": "offline"}, "offline"),
        ({"WANDB_MODE": "disabled"}, "disabled"),
    ],
)
def test_it_is_online_only_when_logged_in_and_asks_no_one(tmp_path, environment, mode):
    with socket.create_server(("127.0.0.1", 0)) as service:
        address = f"127.0.0.1:{service.getsockname()[1]}"
        (tmp_path / "netrc").write_text(f"machine {address} login user password {'a' * 40}")
        program = "from arnet.callbacks.wandb_run import default_mode; print(default_mode())"
        environment = (
            os.environ | environment | {"WANDB_BASE_URL": f"http://{address}", "WANDB_ERROR_REPORTING": "false"}
        )
        printed = subprocess.check_output(
            [sys.executable, "-c", program], env=environment, text=True, input="", timeout=120
        )
        assert printed.strip() == mode
        assert not select.select([service], [], [], 0)[0]


class Service(BaseHTTPRequestHandler):
    """A W&B that never answers, or with `server.accepts`, only until the run has started."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self.path)
        run = {"id": "x", "name": "x", "project": {"name": "arnet", "entity": {"name": "team"}}}
        held = dict.fromkeys(["historyLineCount", "eventsLineCount", "logLineCount"], 0) | {"config": "{}", "tags": []}
        held |= {"historyTail": "[]", "eventsTail": "[]", "wandbConfig": '{"t": {}}', **run}
        summary = getattr(self.server, "summary", None)
        answers = {
            b"upsertBucket": {"upsertBucket": {"bucket": run, "inserted": True}},
            b"RunResumeStatus": {"model": {"bucket": summary and held | {"summaryMetrics": json.dumps(summary)}}},
            b"viewer": {"viewer": {"id": "x", "entity": "team", "flags": "{}"}},
            b"serverInfo": {"serverInfo": {"features": []}},
        }
        data = next((answer for asked, answer in answers.items() if asked in body), None)
        if not self.server.accepts or self.path != "/graphql" or data is None:
            self.server.closing.wait(300)
            return
        reply = json.dumps({"data": data}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_PUT = do_POST

    def log_message(self, *arguments):
        pass


def with_service(service, *arguments):
    login = {"WANDB_API_KEY": "a" * 40, "WANDB_BASE_URL": service.url, "WANDB_ERROR_REPORTING": "false"}
    program = "import arnet.callbacks.wandb_logger as logger, arnet.cli; logger.FINISH_SECONDS = 3; arnet.cli.main()"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    err = subprocess.run(
        command, env=os.environ | login, stderr=subprocess.PIPE, text=True, check=True, timeout=200
    ).stderr
    assert service.requests and "Traceback" not in err and "panic" not in err
    return err


@pytest.mark.proof
def test_a_service_that_never_answers_leaves_the_run_on_disk_for_later(toy, tmp_path):
    with serving(Service, accepts=False) as service:
        assert "W&B is offline; `wandb sync" in with_service(service, *fit_arguments(toy, "run", "--data.frames", 2))
    assert wandb_history(tmp_path / "run")["train/loss"] == [loss for _, loss in column(tmp_path / "run", "train/loss")]


@pytest.mark.proof
def test_a_resumed_run_sends_what_the_service_lacks_and_ends_though_the_service_hangs(toy, tmp_path):
    ok(run(*fit_arguments(toy, "run", "--data.frames", 2, "--trainer.logger", "false")))
    first_two = [row for row in read_csv(tmp_path / "run/metrics.csv") if row["train/loss"]][:2]
    summary = {name: float(cell) for name, cell in first_two[1].items() if cell} | {"trainer/global_step": 1}
    with serving(Service, accepts=True, summary=summary) as service:
        said = with_service(service, *fit_arguments(toy, "run", "--data.frames", 2, epochs=2))
    assert "W&B run: " in said and "W&B did not take all of the run; `wandb sync" in said
    history = wandb_history(tmp_path / "run")
    assert history["train/loss"] == [loss for _, loss in column(tmp_path / "run", "train/loss")[2:]]
    assert len(history["val/top1"]) == 2


class KillsWandb(Callback):
    def on_train_epoch_end(self, trainer, module):
        for child in Path(f"/proc/{os.getpid()}/task").glob("*/children"):
            for pid in child.read_text().split():
                if "wandb-core" in Path(f"/proc/{pid}/cmdline").read_text():
                    os.kill(int(pid), signal.SIGKILL)
                    print("killed W&B")


@pytest.mark.skipif(sys.platform != "linux", reason="finds the process in /proc")
def test_the_run_outlives_wandbs_own_process(toy, tmp_path):
    command = fit_arguments(
        toy, "run", "--data.frames", 2, "--trainer.callbacks", "tests.callbacks.test_wandb.KillsWandb", epochs=3
    )
    result = ok(spawn(*command, env=os.environ | {"PYTHONPATH": str(REPOSITORY)}))
    assert "killed W&B" in result.out and "Traceback" not in result.err
    assert len(column(tmp_path / "run", "val/top1")) == 3
