"""Running a sweep on this machine, one run after another."""

import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from types import FrameType

from arnet.cluster.job_commands import flag_of
from arnet.cluster.job_script import ARNET
from arnet.cluster.sweep_runs import MARKER, Run, Stage, Status
from arnet.core.machine import STOP_SIGNALS

_SIGNALS = [*STOP_SIGNALS, signal.SIGHUP] if hasattr(signal, "SIGHUP") else STOP_SIGNALS


class LocalSweep:
    """Gives each command its own process, so that a crash costs one run. Their output goes to standard error."""

    def __init__(self) -> None:
        self.stopped_by: int | None = None
        self._child: subprocess.Popen[bytes] | None = None

    def run(self, runs: Sequence[Run]) -> dict[str, Status]:
        """Run until the end or a signal, and give the status of each run that was started."""
        statuses: dict[str, Status] = {}
        # An ignored signal stays ignored, as nohup wants.
        heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        if threading.current_thread() is not threading.main_thread():  # which alone may handle signals
            heeded = []
        before = {number: signal.signal(number, self._pass_on) for number in heeded}
        try:
            for position, run in enumerate(runs, 1):
                if self.stopped_by:
                    break
                print(f"Run {position} of {len(runs)}: {run.name}", file=sys.stderr, flush=True)
                if self._finish(run):
                    statuses[run.name] = "finished"
                else:
                    statuses[run.name] = "stopped" if self.stopped_by else "failed"
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
        return statuses

    def _finish(self, run: Run) -> bool:
        if not run.fit.is_finished:
            # The weights are about to change, so whatever finished before no longer stands.
            for folder in (run.fit.folder, run.fit.folder / "test"):
                (folder / MARKER).unlink(missing_ok=True)
            if not self._succeeds(run.fit):
                return False
        if run.test is None:
            return True
        best = run.fit.folder / "checkpoints" / "best.ckpt"
        return self._succeeds(run.test, flag_of("ckpt_path", str(best if best.exists() else best.with_stem("last"))))

    def _succeeds(self, stage: Stage, *words: str) -> bool:
        if self.stopped_by:
            return False
        command = [*ARNET, stage.command, *words, *stage.words, *stage.naming_words]
        # In its own session, the child hears a Ctrl-C once, from here, and not from the terminal as well.
        self._child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.__stderr__, start_new_session=True)
        if self.stopped_by:  # it came while the child was starting
            self._pass_on(self.stopped_by, None)
        if self._child.wait() != 0:
            return False
        stage.mark_finished()
        return True

    def _pass_on(self, number: int, frame: FrameType | None) -> None:
        self.stopped_by = number
        if self._child:
            self._child.send_signal(number if number in STOP_SIGNALS else signal.SIGTERM)
