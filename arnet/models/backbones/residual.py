"""The ResNet's block."""

from itertools import pairwise

from torch import Tensor, nn

from arnet.models.backbones.slots import Site, Target
from arnet.models.layers import NO_STRIDE, BatchNorm, Size3
from arnet.models.operators import Conv
from arnet.models.ops.recomputing import Recomputable


def norm_after(conv: nn.Module, channels: int) -> nn.Module:
    """Batch norm, unless the operator has its own."""
    return nn.Identity() if getattr(conv, "image_norm", None) else BatchNorm(channels)


class ResidualBlock(Recomputable):
    """A basic or bottleneck block, with timm's layer names so that its weights load as they are.

    Args:
        site: Builds the block's operators and inserts.
        widths: Channels of the input, the inner convolutions and the output.
        stride: In time, height and width.
        bottleneck: 1x1, 3x3 and 1x1 convolutions, instead of two 3x3.
        stride_first: A bottleneck strides in its first convolution, not in its 3x3.
    """

    def __init__(
        self, site: Site, widths: tuple[int, int, int], stride: Size3, bottleneck: bool, stride_first: bool = False
    ) -> None:
        super().__init__()
        in_channels, inner, self.channels = widths
        self.in_channels = in_channels
        convs: list[tuple[set[Target], int]] = (
            [({"first"}, 1), ({"spatial"}, 3), ({"last"}, 1)]
            if bottleneck
            else [({"first", "spatial"}, 3), ({"spatial", "last"}, 3)]
        )
        self.length = len(convs)
        self.first_spatial = 2 if bottleneck else 1
        strided = 1 if stride_first else self.first_spatial
        channel_pairs = pairwise([in_channels, *[inner] * (self.length - 1), self.channels])

        self.before = site.inserts_at("branch_input", in_channels)
        for number, ((roles, kernel), channels) in enumerate(zip(convs, channel_pairs, strict=True), 1):
            conv = site.conv(roles, *channels, kernel, stride if number == strided else NO_STRIDE)
            self.add_module(f"conv{number}", conv)
            self.add_module(f"bn{number}", norm_after(conv, channels[1]))
        self.after_spatial = site.inserts_at("after_spatial", inner)
        self.before_last_norm = site.inserts_at("before_last_norm", self.channels, exact=True)
        self.after_last_norm = site.inserts_at("after_last_norm", self.channels)
        self.downsample: nn.Module = nn.Identity()
        if stride != NO_STRIDE or in_channels != self.channels:
            self.downsample = nn.Sequential(Conv(in_channels, self.channels, 1, stride), BatchNorm(self.channels))
        self.before_last_relu = site.inserts_at("before_last_relu", self.channels)
        self.after = site.inserts_at("block_output", self.channels, exact=True)

    @property
    def last_norm(self) -> nn.Module:
        """The residual branch's last layer."""
        return getattr(self, f"bn{self.length}")

    def forward(self, clip: Tensor, branch_input: Tensor | None = None, offset: Tensor | None = None) -> Tensor:
        """With `branch_input`, only the skip path reads `clip`. An `offset` joins the two paths' sum."""
        branch = self.before(clip if branch_input is None else branch_input)
        for number in range(1, self.length):
            branch = getattr(self, f"bn{number}")(getattr(self, f"conv{number}")(branch)).relu()
            if number == self.first_spatial:
                branch = self.after_spatial(branch)
        branch = self.last_norm(self.before_last_norm(getattr(self, f"conv{self.length}")(branch)))
        total = self.after_last_norm(branch) + self.downsample(clip)
        if offset is not None:
            total = total + offset
        # An insert may need its own output for its gradient, so the ReLU must not overwrite that.
        return self.after(self.before_last_relu(total).relu() if self.before_last_relu else total.relu_())
