"""A run's folder, and whether a command may continue what is in it."""

import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import filelock
import yaml
from lightning.pytorch.utilities import rank_zero_only

from arnet.callbacks.checkpoints import BEST, LAST, RunCheckpoints
from arnet.callbacks.lightning_internals import epochs_in
from arnet.callbacks.metrics_file import MetricsFile
from arnet.config.config_tree import defaults, flatten
from arnet.core.errors import ArnetError, listed, option
from arnet.core.files import write_text
from arnet.core.messages import say
from arnet.core.outputs import check_replaceable, recognises, starts_like
from arnet.core.yaml_text import dump_yaml, load_yaml
from arnet.data.inputs.settings import learned_features
from arnet.modules.checkpoint import CheckpointMetadata, read_checkpoint

LOCK_WAIT_SECONDS = 15
_CONFIG = "config.yaml"
_METRICS = "metrics.csv"
_WANDB_ID = "wandb/run-id.txt"
_SHAPE_THE_RESULT = (
    "seed_everything",
    "init_from",
    "teacher",
    "monitor",
    "model.",
    "data.",
    "trainer.accumulate_grad_batches",
    "trainer.check_val_every_n_epoch",
    "trainer.val_check_interval",
    "trainer.limit_val_batches",
    "trainer.gradient_clip_",
    "trainer.limit_train_batches",
    "trainer.overfit_batches",
    "trainer.precision",
    "trainer.sync_batchnorm",
)
_FREE_TO_CHANGE = (
    "data.root",
    "data.num_workers",
    "data.protocol",
    "data.test_split",
    "data.cache_dir",
    "data.cache_gb",
)


class Progress(NamedTuple):
    """Where a stored run stands. `epoch` counts from 1."""

    metadata: CheckpointMetadata
    steps: int
    epoch: int
    within_epoch: bool
    stopped_early: bool = False

    @classmethod
    def read(cls, checkpoint: Path) -> Self:
        """As it stood when it saved this."""
        stored, content = read_checkpoint(checkpoint)
        epochs = epochs_in(content)
        stoppers = [state for name, state in content.get("callbacks", {}).items() if "EarlyStopping" in name]
        return cls(
            stored,
            int(content["global_step"]),
            epochs.finished + 1,
            epochs.started > epochs.finished,
            any(state.get("stopped_epoch") or state.get("stopping_reason") for state in stoppers),
        )

    @property
    def is_finished(self) -> bool:
        """Whether it reached its epochs or its steps, or an ``EarlyStopping`` ended it. Running out of time is not."""
        epochs, steps = (_as_number(self.metadata.config["trainer"][key]) for key in ("max_epochs", "max_steps"))
        return self.stopped_early or self.epoch > epochs or self.steps >= steps


class RunFolder:
    """``config.yaml``, ``metrics.csv``, ``checkpoints/`` and ``wandb/``. As a context, it frees its lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # A requeued job can start while its last attempt is still exiting.
        self._lock = filelock.FileLock(path / ".lock", timeout=LOCK_WAIT_SECONDS)
        self._was_new = False

    def __enter__(self) -> Self:
        # Bad input leaves no folder behind, so a new one is locked only when its run starts.
        self._was_new = not self.path.is_dir()
        if not self._was_new:
            self._claim()
        return self

    def __exit__(self, *error: object) -> None:
        self._lock.release(force=True)

    @rank_zero_only
    def _claim(self) -> None:
        try:
            self._lock.acquire()
        except filelock.Timeout as error:
            raise ArnetError(
                f"Another `arnet fit` is writing {self.path}: stop it, or choose another {option('run_dir')}."
            ) from error
        except (OSError, NotImplementedError):
            say(f"{self.path} cannot be locked, so nothing keeps a second run out of it.")

    @property
    def checkpoints(self) -> Path:
        """The folder of checkpoints."""
        return self.path / "checkpoints"

    @property
    def config_file(self) -> Path:
        """``config.yaml``."""
        return self.path / _CONFIG

    @property
    def metrics_file(self) -> Path:
        """``metrics.csv``."""
        return self.path / _METRICS

    def metric_rows(self, before: int = sys.maxsize) -> list[tuple[int, dict[str, float]]]:
        """The step and the metrics of each row that was logged `before` that step."""
        return MetricsFile(self.metrics_file, first_step=before).kept_rows()

    def progress(self) -> Progress | None:
        """None if no run has saved here."""
        if not (self.checkpoints / LAST).exists():
            if not (self.checkpoints / BEST).exists():
                return None
            # A run that was killed between its first two files starts again, and comes to the same ones.
            stored, content = read_checkpoint(self.checkpoints / BEST)
            if content["epoch"] > 0:
                raise ArnetError(
                    f"{self.checkpoints} has {BEST} but no {LAST} to resume: choose another {option('run_dir')}."
                )
            return Progress(stored, 0, 1, False)
        return Progress.read(self.checkpoints / LAST)

    def best_score(self) -> float:
        """That of ``best.ckpt``; minus infinity if there is none to keep."""
        with suppress(ArnetError, KeyError):
            return read_checkpoint(self.checkpoints / BEST)[1]["callbacks"][RunCheckpoints.__name__]["best"]
        return -math.inf

    def refuse_another_run(self, stored: CheckpointMetadata, asked: CheckpointMetadata) -> None:
        """Stop if continuing the `stored` run as `asked` would change its result."""
        differences = _differences(stored, asked)
        if differences:
            raise ArnetError(
                f"{self.path} holds another run ({listed(differences, 3)}): choose another {option('run_dir')}."
            )

    def wandb_id(self, config: dict[str, Any], resumes: bool) -> str | None:
        """The W&B run to continue: this one's, if it resumes, or starts again because it had saved nothing."""
        with suppress(OSError):
            if resumes or recognises(lambda path: _load(path) == config, self.config_file):
                return (self.path / _WANDB_ID).read_text().strip()
        return None

    def start(self, config: dict[str, Any], wandb_id: str) -> None:
        """Write the W&B run's id and ``config.yaml``, unless the run would replace files that are not its own."""
        self._claim_new()
        # Lightning's own CSV logger writes the same name and the same first columns.
        is_metrics = starts_like(rb"epoch,step[,\r]")
        kind = "the log of a run of arnet's"
        check_replaceable(self.metrics_file, lambda path: self._has_run and is_metrics(path), kind, option("run_dir"))
        keeps_config = self.config_file.exists() and self._keeps_config(config)
        self._write(None if keeps_config else config, wandb_id)

    @property
    def _has_saved(self) -> bool:
        return any((self.checkpoints / name).exists() for name in (LAST, BEST))

    @property
    def _has_run(self) -> bool:
        return self._has_saved or (self.path / _WANDB_ID).exists()

    def _keeps_config(self, config: dict[str, Any]) -> bool:
        """Whether the ``config.yaml`` here is the user's edit of this run's. Any other of theirs stops the run."""
        file = self.config_file
        is_own = self._has_run and recognises(_is_saved_config, file)
        is_this_run = self._has_saved or recognises(
            lambda path: result_settings(_load(path)) == result_settings(config), file
        )
        if is_this_run and not is_own and file.stat().st_size:
            say(f"{file} is not as arnet wrote it, so it is left alone. The checkpoints hold the run's settings.")
            return True
        is_earlier = check_replaceable(file, lambda _: is_own, "the settings of a run of arnet's", option("run_dir"))
        if is_earlier and not is_this_run and self._holds_results():
            raise ArnetError(f"{self.path} holds the {_METRICS} of another run: choose another {option('run_dir')}.")
        return False

    @rank_zero_only
    def _claim_new(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        self._claim()
        if self._was_new and (self.path / _WANDB_ID).exists():
            raise ArnetError(
                f"{self.path} holds another run, which began with this one: choose another {option('run_dir')}."
            )

    def _holds_results(self) -> bool:
        """Whether the run here, which has no checkpoint, is more than an attempt that failed in its first epoch."""
        rows = self.metric_rows()
        if _load(self.config_file)["trainer"].get("enable_checkpointing") is False:
            return bool(rows)
        return any(metrics.get("epoch", 0) > 0 for _, metrics in rows)

    @rank_zero_only
    def _write(self, config: dict[str, Any] | None, wandb_id: str) -> None:
        write_text(self.path / _WANDB_ID, wandb_id)  # first, since it marks the other files as a run's
        if config:
            write_text(self.config_file, dump_yaml(config))


def _load(config: Path) -> dict[str, Any]:
    return dict(load_yaml(config.read_text(encoding="utf-8")))


def _is_saved_config(path: Path) -> bool:
    """Whether it states every setting, and has no comment of the user's."""
    text = path.read_text(encoding="utf-8")
    in_values = sum(token.value.count("#") for token in yaml.scan(text) if isinstance(token, yaml.ScalarToken))
    return text.count("#") == in_values and _load(path).keys() >= {"seed_everything", "trainer", "model", "data"}


def _differences(stored: CheckpointMetadata, asked: CheckpointMetadata) -> list[str]:
    """Clauses on the plainest way in which two runs differ."""
    if stored.dataset_fingerprint != asked.dataset_fingerprint:
        return ["it trained on other videos"]
    if stored.validation_fingerprint not in (None, asked.validation_fingerprint):
        return ["it validated on other videos"]
    changed = _changed_settings(stored, asked)
    if stored.second_fingerprint != asked.second_fingerprint and not changed:
        return ["its second dataset held other videos"]
    if _learned_other_features(stored, asked):
        return ["its bank held other features"]
    if changed and stored.config.get("method") != asked.config.get("method"):
        return [f"the method was {stored.config.get('method')}"]
    return changed


def _changed_settings(stored: CheckpointMetadata, asked: CheckpointMetadata) -> list[str]:
    now = result_settings(asked.config)
    # An argument that a component has gained since the run began does, by default, what the component did before.
    before = {key: value for key, value in defaults(asked.config["model"], "model") if key in now}
    before |= result_settings(stored.config)
    if stored.devices != asked.devices and _total_batch(stored) == _total_batch(asked):
        before |= {key: now[key] for key in ("data.batch_size", "trainer.accumulate_grad_batches")}
    for key in ("max_epochs", "max_steps"):
        if _as_number(asked.config["trainer"][key]) < _as_number(stored.config["trainer"][key]):
            before[f"trainer.{key}"] = stored.config["trainer"][key]
            now[f"trainer.{key}"] = asked.config["trainer"][key]
    return [
        f"{key.replace('model.optimizer', 'optimizer').replace('model.schedule', 'schedule')} "
        f"was {before.get(key)} and is now {now.get(key)}"
        for key in before | now
        if before.get(key) != now.get(key)
    ]


def _learned_other_features(stored: CheckpointMetadata, asked: CheckpointMetadata) -> bool:
    before = learned_features(vars(stored))
    now = learned_features(vars(asked))
    return any(before[name] != now[name] for name in before.keys() & now.keys())


def _total_batch(metadata: CheckpointMetadata) -> int:
    config = metadata.config
    return metadata.devices * config["data"]["batch_size"] * config["trainer"]["accumulate_grad_batches"]


def _as_number(limit: int | None) -> float:
    return math.inf if limit is None or limit < 0 else limit


def result_settings(config: dict[str, Any]) -> dict[str, Any]:
    """Those of a run's settings that a resumed run may not change, by their dotted keys."""
    settings = flatten(config)
    return {key: value for key, value in settings if key.startswith(_SHAPE_THE_RESULT) and key not in _FREE_TO_CHANGE}
