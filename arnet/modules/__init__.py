"""The base LightningModule, and one for each family of methods."""

from arnet.modules.base import VideoModule
from arnet.modules.families import ClipModule, ContextModule, FrameModule, MotionModule

__all__ = ["ClipModule", "ContextModule", "FrameModule", "MotionModule", "VideoModule"]
