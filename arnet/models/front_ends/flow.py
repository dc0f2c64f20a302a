"""Optical flow, read from the clip where it is stored and computed where it is not."""

import torch
from torch import Tensor

from arnet.core.channels import VECTORS
from arnet.core.errors import ArnetError, option
from arnet.models.front_ends.base import FrontEnd, snippets
from arnet.models.front_ends.camera import camera_motion
from arnet.models.front_ends.tvl1 import TvL1, grey_levels

# The solver makes hundreds of passes over its fields, so on a CPU they should fit in the cache.
_CPU_PIXELS_AT_ONCE = 2**17
# In pixels: keeps the noise of a still clip from being scaled up without limit.
_LEAST_MOTION = 0.01


def flow_between(clip: Tensor, solver: TvL1) -> Tensor:
    """The flow from each frame but the last to the next: ``(batch, 2, ..., time - 1, height, width)``, in pixels."""
    if clip.shape[1] == VECTORS.stop:
        return clip[:, VECTORS, ..., :-1, :, :].float()
    grey = grey_levels(clip)[:, 0]
    first, second = (frames.flatten(0, -3).unsqueeze(1) for frames in (grey[..., :-1, :, :], grey[..., 1:, :, :]))
    at_once = max(1, _CPU_PIXELS_AT_ONCE // first[0].numel()) if clip.is_cpu else len(first)
    flow = torch.cat(list(map(solver, first.split(at_once), second.split(at_once))))
    return flow.unflatten(0, (*grey.shape[:-3], -1)).movedim(-3, 1)


class FlowFields(FrontEnd):
    """One flow field for each frame. Where flow is computed, the last frame repeats the field before it.

    Args:
        solver: The flow algorithm for clips without stored flow; TV-L1 at its full settings by default.
        bound: Clip displacements to this many pixels.

    Shape:
        ``(batch, 3 or 5, time, height, width)`` to ``(batch, 2, time, height, width)``: x and y in pixels.
    """

    channels = 2

    def __init__(self, solver: TvL1 | None = None, bound: float = 20.0) -> None:
        super().__init__()
        self.solver = solver or TvL1()
        self.bound = bound

    @torch.no_grad()
    def forward(self, clip: Tensor) -> Tensor:
        if clip.shape[1] == VECTORS.stop:
            return clip[:, VECTORS].float().clamp(-self.bound, self.bound)
        if clip.shape[2] < 2:
            raise ArnetError(f"Flow needs clips of at least 2 frames: raise {option('data.frames')}.")
        flow = flow_between(clip, self.solver)
        return torch.cat([flow, flow[:, :, -1:]], 2).clamp(-self.bound, self.bound)


class FlowStack(FrontEnd):
    """Stack the flow fields between consecutive frames as channels (Simonyan and Zisserman, 2014).

    A clip of five channels brings its stored flow. For any other, the solver reads the cropped and mirrored frames.

    Args:
        solver: The flow algorithm; TV-L1 at its full settings by default.
        fields: Fields in a stack, which takes one frame more.
        subtract_mean: Remove each field's mean vector, which cancels a camera's pan.
        bound: Clip displacements to this many pixels.
        subtract_camera: Remove the motion of a homography that is fitted to each field, which also cancels a camera's
            zoom and roll. This is the warped flow of TSN (Wang et al., 2016).
        unit: Displacements are divided by this many pixels, after clipping.
        normalise: Divide each clip's flow by its root mean square, before clipping, so that small and large motions
            count alike. `bound` is then in multiples of that.

    Shape:
        ``(batch, 3 or 5, stacks * (fields + 1), height, width)`` to
        ``(batch, 2 * fields, stacks, height, width)``, whose channels alternate x and y.
    """

    def __init__(
        self,
        solver: TvL1 | None = None,
        fields: int = 10,
        subtract_mean: bool = True,
        bound: float = 20.0,
        subtract_camera: bool = False,
        unit: float = 1.0,
        normalise: bool = False,
    ) -> None:
        super().__init__()
        self.solver = solver or TvL1()
        self.fields = fields
        self.subtract_mean = subtract_mean
        self.bound = bound
        self.channels = 2 * fields
        self.subtract_camera = subtract_camera
        self.unit = unit
        self.normalise = normalise

    @torch.no_grad()
    def forward(self, clip: Tensor) -> Tensor:
        flow = flow_between(snippets(clip, self.fields + 1), self.solver)  # (batch, 2, stacks, fields, height, width)
        if self.subtract_camera:
            flow = flow - camera_motion(flow.movedim(1, -3)).movedim(-3, 1)
        if self.subtract_mean:
            flow = flow - flow.mean((-2, -1), keepdim=True)
        if self.normalise:
            flow = flow / (flow.square().mean((1, 2, 3, 4, 5), keepdim=True).sqrt() + _LEAST_MOTION)
        return (flow.clamp(-self.bound, self.bound) / self.unit).movedim(3, 1).flatten(1, 2)
