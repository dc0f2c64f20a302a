"""The settings of a command line."""

from collections.abc import Sequence

from arnet.config.user_settings import UserSettings


class Stated(UserSettings):
    """The user's."""

    @classmethod
    def read_words(cls, arguments: Sequence[str]) -> UserSettings:
        """From flags."""
        from arnet.commands.parsing import parse_settings

        return UserSettings.read(parse_settings(arguments))

    read = read_words  # type: ignore[assignment]
