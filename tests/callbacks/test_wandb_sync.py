"""What reaches a stand-in for W&B's service through the `wandb sync` commands that arnet prints."""

import gzip
import json
import os
import re
import shlex
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from arnet.callbacks import wandb_logger
from arnet.callbacks.wandb_files import STEP
from arnet.callbacks.wandb_logger import finish_wandb, say_where
from arnet.callbacks.wandb_options import WandbOptions
from arnet.callbacks.wandb_run import WandbResults
from tests.support.faults import serving
from tests.support.helpers import read_json

FOLDER = Path("my run")


class Service(BaseHTTPRequestHandler):
    """Keeps one run's history as the service does: each line at the offset that it was sent with."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body
        self.reply({"data": self.answer(body)} if self.path == "/graphql" else self.store(json.loads(body)))

    def do_PUT(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.reply({})

    def store(self, sent):
        if lines := sent.get("files", {}).get("wandb-history.jsonl"):
            for offset, line in enumerate(lines["content"], lines["offset"]):
                if offset < self.server.capacity:
                    self.server.history[offset] = line
        return {}

    def answer(self, query):
        if b"createRunFiles" in query:
            names = json.loads(query)["variables"]["files"]
            files = [{"name": name, "uploadUrl": f"{self.server.url}/upload"} for name in names]
            return {"createRunFiles": {"runID": "x", "uploadHeaders": [], "files": files}}
        run = {"id": "x", "name": "x", "project": {"name": "arnet", "entity": {"name": "team"}}}
        tail = [self.server.history[offset] for offset in sorted(self.server.history)][-1:]
        held = {"historyLineCount": len(self.server.history), "eventsLineCount": 0, "logLineCount": 0, "tags": []}
        held |= {"historyTail": json.dumps(tail), "eventsTail": "[]", "config": "{}", "wandbConfig": '{"t": {}}'}
        answers = {
            b"upsertBucket": {"upsertBucket": {"bucket": run, "inserted": True}},
            b"RunResumeStatus": {"model": {"bucket": held | run | {"summaryMetrics": tail[0]} if tail else None}},
            b"viewer": {"viewer": {"id": "x", "entity": "team", "flags": "{}"}},
            b"serverInfo": {"serverInfo": {"features": []}},
        }
        return next((answer for asked, answer in answers.items() if asked in query), {})

    def reply(self, content):
        reply = json.dumps(content).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service(monkeypatch):
    with serving(Service, history={}, capacity=10**6) as server:
        monkeypatch.setenv("WANDB_API_KEY", "a" * 40)
        monkeypatch.setenv("WANDB_BASE_URL", server.url)
        monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
        yield server


def log(steps, mode):
    FOLDER.mkdir(exist_ok=True)
    logger = WandbOptions(mode=mode).logger(FOLDER, "fit", "group", {}, run_id="x")
    if steps.start:
        logger.continue_from([(step, {"train/loss": 1.0}) for step in range(steps.start)], repeats_exactly=True)
    say_where(logger.experiment)
    for step in steps:
        logger.log_metrics({"train/loss": 1.0}, step)
    logger.finalize("success")
    finish_wandb(0)


def run_last_printed_command(capsys):
    command = shlex.split(re.findall("`(wandb sync .*)`", capsys.readouterr().err)[-1])
    subprocess.run(
        [sys.executable, "-m", *command], env=os.environ | {"WANDB_SILENT": "false"}, check=True, timeout=120
    )


def steps_on(service):
    return [json.loads(service.history[offset])[STEP] for offset in sorted(service.history)]


@pytest.mark.parametrize("kept_bytes", [None, 2**15, 0], ids=["stopped", "killed", "killed at once"])
def test_a_resumed_offline_run_syncs_whole(service, capsys, kept_bytes):
    log(range(200), "offline")
    if kept_bytes is not None:
        (piece,) = FOLDER.glob("wandb/offline-run-*/*.wandb")
        assert piece.stat().st_size > kept_bytes
        os.truncate(piece, kept_bytes)
    time.sleep(1)  # a piece's folder is named by its second
    log(range(200, 205), "offline")
    run_last_printed_command(capsys)
    assert steps_on(service) == list(range(205))


def test_the_rescue_command_uploads_what_an_online_run_did_not(service, capsys, monkeypatch):
    within = wandb_logger._within
    monkeypatch.setattr(wandb_logger, "_within", lambda *arguments: within(*arguments) and False)
    service.capacity = 2
    log(range(5), "online")
    assert steps_on(service) == [0, 1]
    service.capacity = 10**6
    run_last_printed_command(capsys)
    assert steps_on(service)[-3:] == [2, 3, 4]


def test_tables_of_more_than_10000_rows_are_whole():
    confusion = torch.ones(101, 101, dtype=torch.long)
    per_class = [{"class": str(number), "videos": 1} for number in range(10_001)]
    evaluation = SimpleNamespace(per_class=per_class, confusion=confusion)
    module = SimpleNamespace(evaluation=evaluation, labels=SimpleNamespace(classes=list(map(str, range(101)))))
    logger = WandbOptions(mode="offline").logger(Path(), "test", "group", {})
    WandbResults(logger).on_test_end(SimpleNamespace(global_step=0), module)
    logger.finalize("success")
    finish_wandb(0)
    tables = sorted(Path().glob("wandb/offline-run-*/files/media/table/test/*.table.json"))
    assert [len(read_json(path)["data"]) for path in tables] == [101 * 101, 10_001]
