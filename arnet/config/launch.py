"""Fitting the trainer to the processes that ``srun`` or ``torchrun`` started."""

import os
import re
from dataclasses import dataclass
from typing import Any

import torch
from lightning import Trainer
from lightning.pytorch.accelerators import CUDAAccelerator
from lightning.pytorch.plugins.environments import SLURMEnvironment, TorchElasticEnvironment

from arnet.callbacks.lightning_internals import process_rank, set_process_rank
from arnet.core.errors import ArnetError, option

_GPU_BINDINGS = ("SLURM_GPUS_PER_TASK", "SLURM_GPU_BIND", "SLURMD_TRES_BIND")


class OwnGpu(CUDAAccelerator):
    """For tasks that each see only their own GPU, as under ``--gpus-per-task=1``. Lightning expects all of a node's."""

    @staticmethod
    def parse_devices(devices: int | str | list[int]) -> list[int]:
        return [0] * _count(devices)


def _count(devices: int | str | list[int]) -> int:
    """How many ``trainer.devices`` names, by number or as a list."""
    if isinstance(devices, list):
        return len(devices)
    return len(str(devices).strip(",").split(",")) if "," in str(devices) else int(devices)


@dataclass(frozen=True)
class Launch:
    """The processes that were started for this command, each of which drives one device."""

    by_slurm: bool
    nodes: int
    per_node: int
    fault: str = ""
    """Why these processes cannot work together. A command that needs only its own does not mind."""

    @classmethod
    def detect(cls) -> "Launch | None":
        """None where Lightning starts the processes itself."""
        environment = os.environ
        if process_rank() == 0:
            # Started by hand on a later node, a process would act as the first until Lightning has connected.
            set_process_rank(int(environment.get("NODE_RANK", 0)))
        if TorchElasticEnvironment.detect():
            per_node = int(environment["LOCAL_WORLD_SIZE"])
            return cls(False, int(environment["WORLD_SIZE"]) // per_node, per_node)
        if "SLURM_NTASKS" not in environment or environment.get("SLURM_JOB_NAME") in ("bash", "interactive"):
            return None
        tasks = int(environment["SLURM_NTASKS"])
        nodes = int(environment.get("SLURM_NNODES", 1))
        if tasks > 1 and "SLURMD_NODENAME" in environment and "SLURM_STEP_ID" not in environment:
            return cls(True, 1, 1, f"The job has {tasks} tasks, but only one was started: put `srun` before `arnet`.")
        if tasks % nodes or len(set(re.findall(r"(?:^|,)(\d+)", environment.get("SLURM_STEP_TASKS_PER_NODE", "")))) > 1:
            return cls(True, 1, 1, f"SLURM spread {tasks} tasks unevenly over {nodes} nodes: set `--ntasks-per-node`.")
        # Lightning insists on this one, and a step inherits the job's, which may differ from its own.
        environment["SLURM_NTASKS_PER_NODE"] = str(tasks // nodes)
        return cls(True, nodes, tasks // nodes)

    def check(self, devices: Any, nodes: int) -> None:
        """Stop at once where Lightning would wait for processes that never come, or silently use fewer."""
        if self.fault:
            raise ArnetError(self.fault)
        count = _count(devices) if isinstance(devices, list) or "," in str(devices) else devices
        if str(count) not in (str(self.per_node), "auto", "-1"):
            who, flag = ("SLURM", "--ntasks-per-node") if self.by_slurm else ("torchrun", "--nproc-per-node")
            raise ArnetError(
                f"{option('trainer.devices')} asks for {count} processes on each node, but {who} started "
                f"{self.per_node}: set {flag}={count}, or leave {option('trainer.devices')} out."
            )
        if nodes != self.nodes:
            raise ArnetError(
                f"{option('trainer.num_nodes')} is {nodes}, but the job runs on {self.nodes}: leave it out."
            )

    def accelerator(self, chosen: Any) -> Any:
        """The trainer's accelerator, given the user's."""
        shares_node = self.by_slurm and self.per_node > 1
        if not shares_node or chosen not in ("auto", "gpu", "cuda") or torch.cuda.device_count() != 1:
            return chosen
        gpus = int(os.environ.get("SLURM_GPUS_ON_NODE", 1))
        is_bound = any(name in os.environ for name in _GPU_BINDINGS)
        if gpus < self.per_node and not is_bound:
            raise ArnetError(f"SLURM started {self.per_node} tasks on a node with one GPU: start one for each GPU.")
        return OwnGpu()

    def plugins(self) -> list[Any]:
        """Lightning's own requeueing saves in the middle of a step."""
        return [SLURMEnvironment(auto_requeue=False)] if self.by_slurm else []


def launch_settings() -> dict[str, Any]:
    """The trainer's defaults under a launcher, which beat a scale's and yield to the user's."""
    launch = Launch.detect()
    return {"trainer": {"devices": launch.per_node, "num_nodes": launch.nodes}} if launch else {}


def process_count(trainer: Trainer) -> int:
    """Known before the processes have connected, unlike ``trainer.world_size``."""
    return trainer.num_devices * trainer.num_nodes
