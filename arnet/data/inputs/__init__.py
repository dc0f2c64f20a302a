"""One file for each thing that a network can read. Subclass one of these to add another."""

from arnet.data.inputs.base import ChannelInput, Input, MainInput, PackedVideo, Reading, RunSettings
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError

__all__ = [
    "ChannelInput",
    "Input",
    "MainInput",
    "PackedVideo",
    "Reading",
    "RunSettings",
    "Sample",
    "UnusableVideoError",
]
