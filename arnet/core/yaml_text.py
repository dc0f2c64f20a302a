"""YAML as users write it: names stay text, ``1e-4`` is a number, and a repeated key is refused."""

import re
from typing import Any

import yaml

from arnet.core.errors import ArnetError, first_line

MAX_VALUES = 100_000
"""That aliases may add. A few lines of them can stand for billions of values, or for themselves."""
_TEXT = "tag:yaml.org,2002:str"
_NOT_TEXT = ("tag:yaml.org,2002:null", "tag:yaml.org,2002:merge")
# YAML 1.1, which PyYAML follows, wants both a dot and a signed exponent.
EXPONENT_FORM = re.compile(r"[-+]?(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)[eE][-+]?\d+$")
_TAKE_NAMES = re.compile(r"methods?|variant|(second_)?root|bank|run_dir|init_from|teacher|name|project|entity|group")


class _Loader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for place, (key, value) in enumerate(node.value):
            if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
                continue
            if key.value in seen:
                raise ArnetError(f"{key.value} is given twice, again on line {key.start_mark.line + 1}.")
            seen.add(key.value)
            takes_names = _TAKE_NAMES.fullmatch(key.value.rpartition(".")[2])
            node.value[place] = (yaml.ScalarNode(_TEXT, key.value), _as_text(value) if takes_names else value)
        return node


def _as_text(node: yaml.Node) -> yaml.Node:
    """A copy, since an alias may use the same node as a number."""
    if isinstance(node, yaml.SequenceNode):
        items = [_as_text(item) if isinstance(item, yaml.ScalarNode) else item for item in node.value]
        return yaml.SequenceNode(node.tag, items)
    if isinstance(node, yaml.ScalarNode) and node.tag not in _NOT_TEXT:
        return yaml.ScalarNode(_TEXT, node.value)
    return node


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Outside double quotes, Unicode's own line breaks would be read back as spaces."""
        return self.represent_scalar(_TEXT, text, style=None if text.isprintable() else '"')


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", EXPONENT_FORM, "-+.0123456789")
_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", EXPONENT_FORM, "-+.0123456789")
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)  # a date is only a name
_Dumper.add_representer(str, _Dumper.represent_text)


def load_yaml(text: str) -> Any:
    """The values of one document. Keys, and the values of the settings that take a name or a path, are text.

    Raises:
        ArnetError: A key is repeated, or aliases stand for too many values.
        yaml.YAMLError: It is not YAML.
    """
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        nodes = [root]
        for node in nodes:
            if isinstance(node, yaml.CollectionNode):
                nodes += [part for item in node.value for part in (item if isinstance(item, tuple) else [item])]
            if len(nodes) > MAX_VALUES + len(text):
                raise ArnetError(f"It holds more than {MAX_VALUES} values, which is the limit.")
        return root and loader.construct_document(root)
    except (ValueError, RecursionError) as error:
        raise yaml.YAMLError(first_line(error)) from error


def parse_yaml(text: str, origin: str) -> Any:
    """As :func:`load_yaml`, with each error in one line that names `origin`, a file or a flag."""
    try:
        return load_yaml(text)
    except ArnetError as error:
        raise ArnetError(f"{origin}: {error}") from error
    except yaml.YAMLError as error:
        cause = " ".join(line.strip().replace('in "<unicode string>", ', "at ") for line in str(error).splitlines()[:2])
        raise ArnetError(f"{origin} is not valid YAML: {cause.rstrip(':')}.") from error


def dump_yaml(content: Any) -> str:
    """A document from which :func:`load_yaml` gets the same values."""
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
