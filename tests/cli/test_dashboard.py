import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import wandb

from arnet.core.labels import LabelSpace
from arnet.metrics.evaluation import metric_names
from tests.support.helpers import last, ok, refused, run, wandb_history


def panels(definition):
    return [panel for section in definition["section"]["panelBankConfig"]["sections"] for panel in section["panels"]]


def texts(value):
    if isinstance(value, dict | list):
        return {text for each in (value.values() if isinstance(value, dict) else value) for text in texts(each)}
    return {value} if isinstance(value, str) else set()


@pytest.fixture
def service(monkeypatch):
    """A stand-in for W&B's GraphQL service, which keeps the views that it is sent for any team but `others`."""
    views = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            asked = json.loads(gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body)
            answer = {"data": {"viewer": {"id": "1", "entity": "lab", "username": "ann"}}}
            if "upsertView" in asked["query"] and asked["variables"]["entityName"] == "others":
                answer = {"errors": [{"message": "permission denied"}]}
            elif "upsertView" in asked["query"]:
                views.append(asked["variables"])
                answer = {"data": {"upsertView": {"view": {"id": "1", "name": asked["variables"]["name"]}}}}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        wandb.teardown()  # W&B reads its environment once
        monkeypatch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        yield views
        server.shutdown()


def test_every_panel_shows_something_that_runs_log(trained):
    ok(run("test", "--ckpt_path", last(trained), "--out", "results"))
    logged = {key.partition(".")[0] for folder in (trained, Path("results")) for key in wandb_history(folder)}
    logged |= {f"val/{name}" for name in metric_names(LabelSpace(["a", "b"], multi_label=True), "accuracy")}
    shown = panels(json.loads(ok(run("dashboard", "--json")).out))
    named = {text for text in texts(shown) if text.startswith(("train", "val/", "test/"))}
    assert {"train/loss", "train/clips_per_second", "train/data_wait", "val/per_class", "test/per_class"} < named
    assert named <= logged
    assert {each["config"]["xAxis"] for each in shown if "metrics" in each["config"]} == {"trainer/global_step"}


def test_saving_sends_the_printed_definition(service, monkeypatch):
    monkeypatch.setenv("WANDB_API_KEY", "0" * 40)
    assert "/lab/clips?nw=" in ok(run("dashboard", "--entity", "lab", "--project", "clips")).out
    (view,) = service
    assert (view["entityName"], view["projectName"]) == ("lab", "clips")
    sent, printed = json.loads(view["spec"]), json.loads(run("dashboard", "--json").out)
    assert [each["config"] for each in panels(sent)] == [each["config"] for each in panels(printed)]
    refused(run("dashboard", "--entity", "others"), "permission denied")


def test_what_is_missing_is_named(service):
    refused(run("dashboard"), "--entity")
    refused(run("dashboard", "--entity", "lab"), "wandb login")
