"""The temporal shift."""

import torch
from torch import Tensor, nn


class TemporalShift(nn.Module):
    """Move some channels one frame along, with zeros beyond the clip's ends (TSM, Lin et al., 2019).

    Args:
        channels: Channels of the input.
        fraction: Share of them that moves in each direction.
        online: Move only from past to present, so that no frame sees a later one.
    """

    def __init__(self, channels: int, fraction: float = 0.125, online: bool = False) -> None:
        super().__init__()
        if not 0 <= fraction <= 0.5:
            raise ValueError(f"fraction must be in [0, 0.5], got {fraction}")
        moved = int(channels * fraction)
        self.from_next = slice(0, 0 if online else moved)
        self.from_previous = slice(self.from_next.stop, self.from_next.stop + moved)

    def forward(self, clip: Tensor) -> Tensor:
        if torch.compiler.is_exporting():
            return self._joined(clip.transpose(1, 2)).transpose(1, 2)
        return _Shift.apply(clip, self.from_next, self.from_previous)

    def _joined(self, frames: Tensor) -> Tensor:
        """The shift of ``(batch, time, channels, ...)`` without writes in place, which ONNX turns into scatters."""
        first = self.from_previous.start
        last = self.from_previous.stop
        padded = nn.functional.pad(frames[:, :, :last], (0, 0) * (frames.ndim - 2) + (1, 1))
        return torch.cat([padded[:, 2:, :first], padded[:, :-2, first:], frames[:, :, last:]], 2)


class _Shift(torch.autograd.Function):
    """The gradient of a shift is the opposite shift; autograd would copy the whole clip for each slice."""

    @staticmethod
    def forward(
        ctx: torch.autograd.function.FunctionCtx, clip: Tensor, from_next: slice, from_previous: slice
    ) -> Tensor:
        ctx.opposite = from_previous, from_next  # type: ignore[attr-defined]
        shifted = clip.clone()
        shifted[:, from_next, :-1] = clip[:, from_next, 1:]
        shifted[:, from_next, -1] = 0
        shifted[:, from_previous, 1:] = clip[:, from_previous, :-1]
        shifted[:, from_previous, 0] = 0
        return shifted

    @staticmethod
    def backward(ctx: torch.autograd.function.FunctionCtx, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _Shift.apply(gradients[0], *ctx.opposite), None, None  # type: ignore[attr-defined]
