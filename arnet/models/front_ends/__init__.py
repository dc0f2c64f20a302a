"""Front ends turn RGB in [0, 1] into what a backbone sees."""

from arnet.models.front_ends.base import FrontEnd
from arnet.models.front_ends.flow import FlowStack
from arnet.models.front_ends.rgb import Rgb
from arnet.models.front_ends.tvl1 import TvL1

__all__ = ["FlowStack", "FrontEnd", "Rgb", "TvL1"]
