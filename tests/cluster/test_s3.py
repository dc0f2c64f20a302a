"""Shards on a real S3-compatible server, rclone's, on the loopback interface."""

import os
import select
import shutil
import socket
import socketserver
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import pytest

from tests.support.helpers import NO_WANDB, assert_same_run, fit_arguments, free_port, last, ok, refused, spawn

pytestmark = pytest.mark.cluster

KEY, SECRET = "reader", "hunter2/and+more"


@pytest.fixture(scope="module")
def store(toy, tmp_path_factory):
    """The server's port, and the folder whose `bucket/data` it serves."""
    folder, port = tmp_path_factory.mktemp("s3"), free_port()
    shutil.copytree(toy, folder / "bucket/data")
    cut = shutil.copytree(toy, folder / "bucket/cut") / "train/000000.tar"
    cut.write_bytes(cut.read_bytes()[:100_000])
    command = ["rclone", "serve", "s3", folder, "--addr", f"127.0.0.1:{port}", "--auth-key", f"{KEY},{SECRET}"]
    with subprocess.Popen(command) as server:
        try:
            for _ in range(100):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def with_s3(port, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    environment |= dict.fromkeys(["AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE"], os.devnull)
    environment |= {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_EC2_METADATA_DISABLED": "true"}
    return spawn(*arguments, env=environment | variables)


@contextmanager
def dropping_proxy(port, every):
    """Cuts the connection each time that another `every` bytes have come from the server."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as store, suppress(OSError):
                while (ready := select.select([self.request, store], [], [], 60)[0]) and (sent := ready[0].recv(2048)):
                    if ready[0] is store:
                        proxy.carried += len(sent)
                        if proxy.carried // every > proxy.drops:
                            proxy.drops += 1
                            return
                    (self.request if ready[0] is store else store).sendall(sent)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.carried, proxy.drops, proxy.daemon_threads = 0, 0, True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def test_training_from_s3_through_drops_is_training_from_disk_and_keeps_no_secret(store, toy, tmp_path):
    flags = ("--data.num_workers", 2, "--data.cache_dir", "cache")
    with dropping_proxy(store, every=20_000) as proxy:
        command = fit_arguments(f"s3://{KEY}:{SECRET}@bucket/data", "remote", *flags, epochs=2)
        said = ok(with_s3(proxy.server_address[1], *command))
    assert proxy.drops > 10
    ok(spawn(*fit_arguments(toy, "local", *NO_WANDB, epochs=2)))
    assert_same_run(tmp_path / "remote", tmp_path / "local")
    assert "hunter2" not in said.out + said.err
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]

    scoring = ("test", "--ckpt_path", last(tmp_path / "remote"), *NO_WANDB)
    refused(with_s3(store, *scoring), "Access to s3://bucket/data/dataset.json is denied")
    assert (
        "11 of 11 test videos" in ok(with_s3(store, *scoring, AWS_ACCESS_KEY_ID=KEY, AWS_SECRET_ACCESS_KEY=SECRET)).out
    )


@pytest.mark.parametrize(
    ("root", "cause"),
    [
        (f"s3://{KEY}:{SECRET}@bucket/cut", "The shard s3://bucket/cut/train/000000.tar is damaged"),
        (f"s3://{KEY}:{SECRET}@bucket/other", "s3://bucket/other has no dataset.json"),
        (f"s3://{KEY}:wrong@bucket/data", "is denied"),
    ],
    ids=["cut", "absent", "wrong secret"],
)
def test_what_cannot_be_read_stops_the_run_with_its_name(store, root, cause):
    refused(with_s3(store, *fit_arguments(root, "run", *NO_WANDB)), cause)
