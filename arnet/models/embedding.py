"""Features from any network, however it is put together."""

import inspect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.models.heads import Head
from arnet.models.selectors.base import Selector

Extras = Mapping[str, Tensor]


class Embedder:
    """Gives what a network's classifiers read, side by side, each averaged over the steps or crops that it scores.

    Args:
        network: In evaluation mode.
        example: Two unlike clips and their extras, which show how the network uses its heads.
        grid: Give the maps that its heads read instead, averaged over time and to this side.
    """

    def __init__(self, network: nn.Module, example: tuple[Tensor, Extras], grid: int | None = None) -> None:
        self.network = network
        self.grid = grid or 1
        self._wants_maps = grid is not None
        heads = [layer for layer in network.modules() if isinstance(layer, Head)]
        self._taps = heads if grid else list(dict.fromkeys(head.classifier for head in heads))
        self._has_own_maps = self._wants_maps and hasattr(network, "forward_features")
        clips, extras = example
        alone = [self._read(*_rows(clips, extras, slice(place, place + 1))) for place in range(2)]
        self._widths = {tap: each.shape[1] for found in alone for tap, each in found.items()}
        selects = any(isinstance(layer, Selector) for layer in network.modules())
        if selects and not grid:  # other clips may reach other classifiers, which keep their place with zeros
            self._widths = {tap: self._widths.get(tap) or _input_width(tap) for tap in self._taps}
        if not self._widths:
            what = f"maps for {option('grid')}" if grid else "features"
            raise ArnetError(f"A {type(network).__name__} network gives no {what}.")
        self._one_by_one = selects or not self._keeps_batch_order(clips, extras, torch.cat([*map(self._join, alone)]))

    @property
    def width(self) -> int:
        """Channels of the features."""
        return sum(self._widths.values())

    def __call__(self, clips: Tensor, extras: Extras) -> Tensor:
        """``(batch, width, grid, grid)``."""
        size = 1 if self._one_by_one else len(clips)
        parts = (_rows(clips, extras, slice(start, start + size)) for start in range(0, len(clips), size))
        return torch.cat([self._join(self._read(*part)) for part in parts])

    def _keeps_batch_order(self, clips: Tensor, extras: Extras, alone: Tensor) -> bool:
        """A network may fold time into the batch in any order, and then only a lone clip's rows are surely its own."""
        try:
            together = self._join(self._read(clips, extras))
        except RuntimeError:  # the rows do not divide among the clips
            return False
        return bool((together - alone).abs().max() <= 0.01 * (alone[0] - alone[1]).abs().max())

    def _join(self, found: dict[nn.Module, Tensor]) -> Tensor:
        any_one = next(iter(found.values()))
        zeros = any_one.new_zeros(len(any_one), 1, self.grid, self.grid)
        return torch.cat([found.get(tap, zeros.expand(-1, width, -1, -1)) for tap, width in self._widths.items()], 1)

    @torch.no_grad()
    def _read(self, clips: Tensor, extras: Extras) -> dict[nn.Module, Tensor]:
        """``(batch, channels, grid, grid)`` for each layer that ran."""
        with _inputs_of(self._taps) as inputs:
            if self._has_own_maps:
                maps_of = getattr(self.network, "forward_features")  # noqa: B009
                taken = {name: each for name, each in extras.items() if name in inspect.signature(maps_of).parameters}
                inputs = {self.network: [maps_of(clips, **taken)]}
            else:
                self.network(clips, **extras)
        found = {}
        for tap, calls in inputs.items():
            if rows := [self._as_rows(each, tap) for each in calls if not self._wants_maps or each.ndim == 5]:
                by_clip = [each.unflatten(0, (len(clips), -1)) for each in rows]
                found[tap] = torch.cat(by_clip, 1).mean(1)
        return found

    def _as_rows(self, values: Tensor, tap: nn.Module) -> Tensor:
        """``(rows, channels, grid, grid)``."""
        if not self._wants_maps:
            values = values.movedim(1, -1) if isinstance(tap, nn.modules.conv._ConvNd) else values
            return values.float().reshape(-1, values.shape[-1], 1, 1)
        if (side := min(values.shape[3:])) < self.grid:
            raise ArnetError(f"{option('grid', self.grid)} is finer than this network's maps, whose side is {side}.")
        return nn.functional.adaptive_avg_pool2d(values.float().mean(2), self.grid)


@contextmanager
def _inputs_of(layers: Sequence[nn.Module]) -> Iterator[dict[nn.Module, list[Tensor]]]:
    inputs = defaultdict(list)

    def keep(layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        if arguments and isinstance(arguments[0], Tensor) and arguments[0].numel():
            inputs[layer].append(arguments[0])

    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(layer.register_forward_pre_hook(keep))
        yield inputs


def _rows(clips: Tensor, extras: Extras, chosen: slice) -> tuple[Tensor, Extras]:
    return clips[chosen], {name: each[chosen] for name, each in extras.items()}


def _input_width(classifier: nn.Module) -> int:
    return next(each.shape[1] for each in classifier.parameters() if each.ndim > 1)
