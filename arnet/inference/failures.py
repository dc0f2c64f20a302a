"""What goes wrong with single videos among many."""

from arnet.core.errors import ArnetError, is_on_command_line
from arnet.core.messages import printable
from arnet.inference.names import shown_name


class Failures:
    """Collects why videos cannot be used, so that the others are done first."""

    def __init__(self) -> None:
        self._messages: list[str] = []

    def add(self, name: str, reason: object) -> None:
        """Note why a video failed."""
        self._messages.append(printable(f"{shown_name(name)}: {str(reason).removesuffix('.')}."))

    def raise_any(self) -> None:
        """Raise one error, with a line for each."""
        if self._messages:
            separator = "\narnet: " if is_on_command_line() else "\n"
            raise ArnetError(separator.join(self._messages))
