"""What a checkpoint may import: arnet's and torch's components, and the modules and files that the user trusts."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import jsonargparse
from jsonargparse._common import parsing_settings

from arnet.core.errors import ArnetError, option
from arnet.core.user_code import importing_from

_COMPONENTS = [f"arnet.{name}" for name in ("models", "modules", "objectives", "augment", "classical")]
_COMPONENTS += ["torch.nn", "torch.optim"]


def is_trusted(class_path: str, trust: Sequence[str]) -> bool:
    """Whether a checkpoint may name this class."""
    return is_trusted_by_user(class_path, [*_COMPONENTS, *trust_list(trust)])


def is_trusted_by_user(class_path: str, trust: Sequence[str]) -> bool:
    """Whether the class is in one of the modules or files of `trust`."""
    return f"{class_path}.".startswith(tuple(f"{module}." for module in _module_names(trust)))


@contextmanager
def only_importing(trust: Sequence[str], method: str | None = None) -> Iterator[None]:
    """Let jsonargparse import nothing else for a while. Its setting is global, and has no public way back.

    A trusted module that is not installed may lie in the working directory, or beside the file `method`.
    """
    modules = _module_names(trust)
    folders = [Path(each).parent for each in trust_list(trust) if each.endswith(".py")]
    folders += [Path.cwd(), Path(str(method or "")).parent]
    before = dict(parsing_settings)
    try:
        jsonargparse.set_parsing_settings(import_path_denylist=["*"], import_path_allowlist=[*_COMPONENTS, *modules])
        with importing_from(*folders, only={name.partition(".")[0] for name in modules}):
            yield
    finally:
        parsing_settings.update(before)


def trust_list(trust: Sequence[str]) -> list[str]:
    """A caller may pass one name or path in place of a list."""
    names = trust or ()
    if isinstance(names, str) or not isinstance(names, Collection):
        names = [names]
    if not all(isinstance(name, str | Path) for name in names):
        raise ArnetError(f'{option("trust")} takes the names of modules or their files, as in ["mine"].')
    return list(map(str, names))


def _module_names(trust: Sequence[str]) -> list[str]:
    return [Path(each).stem if each.endswith(".py") else each for each in trust_list(trust)]
