import json
import os
import select
import shutil
import socket
import subprocess
import sys

import pytest
from helpers import fit_arguments, last, ok, read_csv, read_json, run, wandb_history, wandb_records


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
    assert len(list(tmp_path.glob("out/wandb/offline-run-*/files/media/videos/**/*.mp4"))) == 2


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
