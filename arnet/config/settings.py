"""The settings of a command line."""

from collections.abc import Sequence
from typing import Any

from arnet.config.layers import NO_DATA as NO_DATA
from arnet.config.layers import combine
from arnet.config.stated import Stated


def resolve(arguments: Sequence[str], needs_data: bool = True) -> tuple[dict[str, Any], list[str]]:
    """Combine the layers."""
    return combine(Stated.read_words(arguments)), []
