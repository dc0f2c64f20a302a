"""What every front end offers."""

from torch import Tensor, nn

from arnet.core.errors import ArnetError, option


class FrontEnd(nn.Module):
    """Turns ``(batch, 3, time, height, width)`` RGB in [0, 1] into a clip with :attr:`channels` channels."""

    channels: int


def snippets(clip: Tensor, length: int) -> Tensor:
    """Group consecutive frames: ``(batch, channels, snippets, length, height, width)``."""
    if clip.shape[2] % length:
        raise ArnetError(
            f"This network reads snippets of {length} frames, but a clip has {clip.shape[2]}: "
            f"set {option('data.snippet', length)}."
        )
    return clip.unflatten(2, (-1, length))
