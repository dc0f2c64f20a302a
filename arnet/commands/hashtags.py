"""``arnet hashtags``."""

from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.data.sources.hashtag_manifest import hashtags

command = Command(hashtags, show=print_text_or_json)
