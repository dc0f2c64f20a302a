"""A W&B logger that can neither stall nor stop a run."""

import glob
import shlex
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Queue
from types import MappingProxyType
from typing import Any

import wandb
from lightning.pytorch.utilities import rank_zero_only

from arnet.callbacks.lightning_internals import OpenWandbLogger, process_rank
from arnet.callbacks.metrics_file import RowKey, row_key
from arnet.callbacks.wandb_files import STEP, drop_incomplete_record, logged_rows
from arnet.core.errors import first_line
from arnet.core.machine import quiet_wandb
from arnet.core.messages import say
from arnet.core.urls import redacted

START_SECONDS, FINISH_SECONDS = 10, 30
"""How long the service may take to accept a run, and each of the two waits for what is left at its end."""


class FaultTolerantWandbLogger(OpenWandbLogger):
    """Logs offline if the service does not answer at the start, and gives up on W&B if it fails later."""

    _outbox: Queue[Any] | None = None
    _earlier: tuple[Sequence[tuple[int, dict[str, float]]], bool] | None = None
    _held: Collection[RowKey] = ()
    _on_server: Mapping[str, Any] = MappingProxyType({})

    def continue_from(self, rows: Sequence[tuple[int, dict[str, float]]], repeats_exactly: bool) -> None:
        """Make up for a killed attempt, whose W&B run may end before or after its checkpoint.

        Args:
            rows: Those up to the checkpoint, of which the run gets the ones that it lacks.
            repeats_exactly: The steps after it will come again the same, so those that the run has are not sent.
        """
        self._earlier = rows, repeats_exactly

    @property
    def experiment(self) -> Any:
        if not self.has_started and process_rank() == 0:
            self._start()
        return super().experiment

    def _start(self) -> None:
        for piece in self._pieces("offline-run") if self._earlier else []:
            with suppress(OSError):
                drop_incomplete_record(piece)
        self.init_arguments.pop("anonymous", None)  # Lightning always passes it, and W&B warns that it is gone
        for mode in list(dict.fromkeys([self.init_arguments["mode"], "offline", "disabled"])):
            settings = wandb.Settings(
                x_disable_viewer=True,
                init_timeout=START_SECONDS,
                finish_timeout=FINISH_SECONDS,
                finish_timeout_raises=True,
            )
            # Offline, `resume` is kept for `wandb sync`, which then adds this piece to the run's earlier ones.
            self.init_arguments.update(mode=mode, resume="allow", settings=settings)
            try:
                with _command_line_without_credentials():
                    super().experiment  # noqa: B018 (starts the run)
            except Exception as error:  # W&B raises its own errors, and those of its sockets and files
                if mode == "disabled":
                    raise
                say(f"W&B cannot start {mode} ({redacted(first_line(error))[:200]}).")
                _within(5, wandb.teardown)  # or the attempt would go on, and keep its run's id
            else:
                if self._earlier and mode != "disabled":
                    self._catch_up(*self._earlier, online=mode == "online")
                return

    def _pieces(self, kind: str) -> list[Path]:
        """The file of each start of this run, in the folders whose names begin with `kind`."""
        return list(Path(str(self.save_dir)).glob(f"wandb/{kind}-[0-9]*/run-{glob.escape(str(self.run_id))}.wandb"))

    def _catch_up(self, rows: Sequence[tuple[int, dict[str, float]]], repeats_exactly: bool, online: bool) -> None:
        # Online, the service knows best what it got. Offline pieces count either way: they are there to be synced.
        self._held = {key for path in self._pieces("offline-run" if online else "*run") for key in logged_rows(path)}
        with suppress(Exception):  # then every row is sent, which loses none
            self._on_server = dict(self.experiment.summary) if online else {}
        for step, metrics in rows:
            self.log_metrics(metrics, step)
        if not repeats_exactly:
            self._held = ()
            self._on_server = {}

    def _holds(self, metrics: Mapping[str, Any], step: int | None) -> bool:
        newest = self._on_server.get(STEP, -1)
        if step is None or step > newest or not all(isinstance(value, int | float) for value in metrics.values()):
            return row_key(step, metrics) in self._held
        # The summary has each metric's last value, which tells which of the last step's rows arrived.
        return step < newest or all(self._on_server.get(name) == value for name, value in metrics.items())

    @rank_zero_only
    def log_metrics(self, metrics: Mapping[str, Any], step: int | None = None) -> None:
        if self._outbox is None:
            self._outbox = Queue()
            threading.Thread(target=self._send, args=[self._outbox], daemon=True).start()
        if not self._holds(metrics, step):
            self._outbox.put((dict(metrics), step))

    def _send(self, outbox: Queue[Any]) -> None:
        """Runs apart from training, because logging a table waits for the service."""
        has_failed = False
        while row := outbox.get():
            try:
                if not has_failed:
                    super().log_metrics(*row)
            except Exception as error:
                has_failed = True
                say(f"W&B failed ({first_line(error)[:200]}). metrics.csv keeps the rest, which a resumed run sends.")
            outbox.task_done()

    @rank_zero_only
    def finalize(self, status: str) -> None:
        if (outbox := self._outbox) is not None:
            _within(FINISH_SECONDS, outbox.join)
            outbox.put(None)
            self._outbox = None


def say_where(run: wandb.Run) -> None:
    """Print a run's address, or the command that uploads it."""
    if run.offline:
        # Each start of a resumed run has a folder of its own, and `wandb sync` takes all of them from their parent.
        upload = shlex.join(["wandb", "sync", str(Path(run.dir).parents[1])])
        say(f"W&B is offline; `{upload}` uploads this run.")
    elif not run.disabled:
        say(f"W&B run: {run.url}")


@contextmanager
def finishing_wandb() -> Iterator[None]:
    """End the run that is started within this. One that the caller had open before stays open."""
    is_callers = wandb.run is not None
    status = 1
    with quiet_wandb():
        try:
            yield
            status = 0
        finally:
            if not is_callers:
                finish_wandb(status)


def finish_wandb(status: int) -> None:
    """End the open run, if any, within a bounded time."""
    if (run := wandb.run) is not None:
        online = not run.offline and not run.disabled
        rescue = shlex.join(["wandb", "sync", "--include-online", str(Path(run.dir).parent)])
        if not _within(FINISH_SECONDS + 5, lambda: run.finish(exit_code=status)) and online:
            say(f"W&B did not take all of the run; `{rescue}` uploads the rest.")
    _within(10, wandb.teardown)  # `finish` returns before the run's file is complete


def _within(seconds: float, action: Callable[[], None]) -> bool:
    """Whether `action` ended well in time."""
    succeeded = threading.Event()

    def attempt() -> None:
        try:
            action()
        except Exception:
            return
        succeeded.set()

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(seconds)
    return succeeded.is_set()


@contextmanager
def _command_line_without_credentials() -> Iterator[None]:
    """W&B records the command line, and has no setting that replaces it."""
    typed = sys.argv
    sys.argv = list(map(redacted, sys.argv))
    try:
        yield
    finally:
        sys.argv = typed
