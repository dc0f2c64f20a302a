"""Training in stages within one run: when each begins, and what it holds still."""

from collections.abc import Sequence
from typing import Any

from torch import nn

from arnet.modules.optimisation import Schedule
from arnet.objectives.base import Stage


class Staging:
    """A run's place among its stages. A run without any is one stage, in which everything learns.

    A stage that has begun keeps its start, so a run that is extended never goes back to an earlier one.

    Attributes:
        begun: How many stages have begun.
    """

    def __init__(self, stages: Sequence[Stage]) -> None:
        if any(stage.length <= 0 for stage in stages):
            raise ValueError("each stage needs a length above 0")
        self.stages = stages
        self.begun = 0
        self._starts = [0]
        self._epoch_steps = 1
        self._held: list[nn.Parameter] = []
        self._resting: list[nn.Module] = []

    @property
    def in_last(self) -> bool:
        """Whether the network that is being trained is the method's own."""
        return self.begun == len(self.stages)

    def plan(self, total: int, epoch_steps: int) -> None:
        """Share out the run's steps. The last stage gets at least one."""
        # Other devices give an epoch other steps.
        starts = [round(start * epoch_steps / self._epoch_steps) for start in self._starts[: max(1, self.begun)]]
        for place in range(len(starts) - 1, len(self.stages) - 1):
            share = self.stages[place].length / sum(stage.length for stage in self.stages[place:])
            starts.append(max(starts[-1], min(total - 1, starts[-1] + round(share * (total - starts[-1])))))
        self._starts = starts
        self._epoch_steps = epoch_steps
        self._total = total

    def due(self, step: int) -> int:
        """How many stages have begun by `step`."""
        return max(self.begun, sum(start <= step for start in self._starts[: len(self.stages)]))

    def factor(self, schedule: Schedule, step: int) -> float:
        """What the learning rate is multiplied by at `step`."""
        if not self.stages:
            return schedule.factor(step, self._total)
        place = self.due(step) - 1
        start, end = [*self._starts, self._total][place : place + 2]
        return self.stages[place].lr * schedule.factor(max(0, step - start), end - start)

    def hold(self, module: nn.Module) -> None:
        """Freeze whatever in `module` the current stage does not train."""
        self.release()
        learning = {each for part in self.stages[self.begun - 1].trains for each in part.parameters()}
        self._held = [each for each in module.parameters() if each.requires_grad and each not in learning]
        for parameter in self._held:
            parameter.requires_grad_(False)
        owners = ((layer, set(layer.parameters())) for layer in module.modules())
        self._resting = [layer for layer, own in owners if own and own.isdisjoint(learning)]

    def rest(self) -> None:
        """Put what is held in evaluation mode."""
        for layer in self._resting:
            if layer.training:
                layer.eval()

    def release(self) -> None:
        """Undo :meth:`hold`."""
        for parameter in self._held:
            parameter.requires_grad_(True)
        self._held = []
        self._resting = []

    def state_dict(self) -> dict[str, Any]:
        """What a resumed run needs."""
        return {"starts": self._starts[: self.begun], "epoch_steps": self._epoch_steps}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Take up a saved place."""
        self.begun = len(state["starts"])
        self._starts = state["starts"] or [0]
        self._epoch_steps = state["epoch_steps"]
