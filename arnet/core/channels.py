"""What a clip's channels hold, where it has more than colour."""

from typing import Literal

Fields = Literal["flow", "compressed", "compressed_steps"]
"""Stored flow, or the codec's motion and residual: traced back to the key frame, or from the previous frame alone."""

RGB = slice(0, 3)
VECTORS = slice(3, 5)
"""Motion to the right and downwards, in pixels of the crop."""
KEY_FRAME = slice(5, 8)
RESIDUAL = slice(8, 11)

VECTOR_STEPS = 64
"""Loader workers give vectors as whole numbers of this many steps to a pixel."""
