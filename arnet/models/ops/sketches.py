"""Short random stand-ins for outer products."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class CountSketch(nn.Module):
    """Add each of a vector's `channels` values, with a fixed random sign, to a fixed random one of `size` bins."""

    hashes: Tensor
    signs: Tensor

    def __init__(self, channels: int, size: int) -> None:
        super().__init__()
        self.size = size
        self.register_buffer("hashes", torch.randint(size, (channels,)))
        self.register_buffer("signs", torch.randint(2, (channels,)) * 2.0 - 1)

    def forward(self, vectors: Tensor) -> Tensor:
        signed = vectors.float() * self.signs.float()  # the FFT that follows has no half-precision form
        return signed.new_zeros(*vectors.shape[:-1], self.size).index_add(-1, self.hashes, signed)


class CompactBilinear(nn.Module):
    """The count sketch of several vectors' outer product, which is never formed (STCB, Wang et al., 2017).

    It is the circular convolution of the vectors' own sketches, taken as a product of their FFTs.

    Args:
        channels: Length of each vector.
        size: Length of the result.

    Shape:
        ``(..., channels[i])`` tensors whose leading dimensions broadcast, to ``(..., size)``.
    """

    def __init__(self, channels: Sequence[int], size: int) -> None:
        super().__init__()
        if size < 2:
            raise ValueError(f"a sketch's size must be at least 2, got {size}")
        self.size = size
        self.sketches = nn.ModuleList(CountSketch(length, size) for length in channels)

    def forward(self, *vectors: Tensor) -> Tensor:
        product, *spectra = (torch.fft.rfft(sketch(each)) for sketch, each in zip(self.sketches, vectors, strict=True))
        for spectrum in spectra:
            product = product * spectrum
        return torch.fft.irfft(product, self.size)


def normalise(sketch: Tensor) -> Tensor:
    """Scale to a mean square of 1. A product of several vectors would otherwise have any magnitude."""
    return nn.functional.normalize(sketch, dim=-1) * sketch.shape[-1] ** 0.5
