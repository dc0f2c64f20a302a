"""Things that go wrong on a cluster, for real `arnet` processes to meet."""

import os
import signal
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import torch
from lightning import Callback

WITH_SIGNALS = ("--trainer.callbacks", "tests.support.faults.SignalAtBatch")


class SignalAtBatch(Callback):
    """With SIGNAL_AT="SIGTERM 1 2", signals during that epoch's batch: its whole process group, if it has its own.

    With "SIGTERM 1 2 validating", it does so in the first batch of the validation that follows that one.
    """

    def on_before_backward(self, trainer, module, loss):
        self.signal_if_at(trainer)

    def on_validation_batch_end(self, trainer, module, outputs, batch, batch_idx):
        if os.environ.get("SIGNAL_AT", "").endswith("validating"):
            print(f"validated batch {batch_idx}")
        if batch_idx == 0:
            self.signal_if_at(trainer, "validating")

    def signal_if_at(self, trainer, *stage):
        name, *place = os.environ.get("SIGNAL_AT", "none").split()
        is_last_rank = trainer.global_rank == trainer.world_size - 1
        if is_last_rank and place == [str(trainer.current_epoch), str(trainer.fit_loop.batch_idx), *stage]:
            if os.environ.get("SIGNAL_GROUP"):
                os.killpg(0, signal.Signals[name])
            else:
                signal.raise_signal(signal.Signals[name])


class ForbidWaits(Callback):
    """Makes CUDA raise an error if the host waits for the GPU anywhere in the third to the sixth step."""

    def on_train_batch_end(self, trainer, module, outputs, batch, batch_idx):
        torch.cuda.set_sync_debug_mode("error" if 1 <= batch_idx < 5 else "default")


class Files(BaseHTTPRequestHandler):
    """Serves `server.folder`, and misbehaves as the server's attributes say."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        path, asked = server.folder / unquote(address.path).lstrip("/"), self.headers.get("Range", "")
        with server.lock:
            server.requests.append((path.name, asked))
            status = server.statuses.pop(0) if server.statuses else None
        if server.credentials and server.credentials != (self.headers.get("Authorization"), address.query):
            status = 401
        if status == "silent":
            return server.closing.wait(30)
        if status or not path.is_file():
            return self.reply(status or 404)
        content = path.read_bytes()
        if not asked or not server.ranges:
            return self.reply(200, content)
        first, last = asked.removeprefix("bytes=").split("-")
        if not (part := content[int(first) : int(last) + 1 if last else None]):
            return self.reply(416)
        return self.reply(206, part, f"bytes {first}-{int(first) + len(part) - 1}/{len(content)}")

    def reply(self, status, body=b"", content_range=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if content_range:
            self.send_header("Content-Range", content_range)
        self.end_headers()
        self.wfile.write(body[: self.server.drop_after])
        if self.server.drop_after is not None and len(body) > self.server.drop_after:
            self.close_connection = True
            self.server.on_drop()

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(handler, host="127.0.0.1", port=0, **attributes):
    with ThreadingHTTPServer((host, port), handler, bind_and_activate=False) as server:
        server.request_queue_size = 64
        server.server_bind()
        server.server_activate()
        vars(server).update(attributes, lock=threading.Lock(), closing=threading.Event(), requests=[])
        server.url, server.handle_error = f"http://{host}:{server.server_port}", lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def serving_files(folder, **changes):
    defaults = {"ranges": True, "drop_after": None, "statuses": [], "credentials": None, "on_drop": lambda: None}
    return serving(Files, folder=Path(folder), **defaults | changes)


if __name__ == "__main__":
    folder, host, drop_after = sys.argv[1:]
    with serving_files(
        folder, host=host, drop_after=int(drop_after), on_drop=lambda: print("drop", flush=True)
    ) as files:
        print(files.url, flush=True)
        sys.stdin.read()
