"""Every method's resolved config, as `fit --print_config` gives it.

`stored/configs.yaml` holds only differences: a method's from `common`, and a scale's, variant's or recipe's from its
method's. What a scale does to most methods stands once, as `common --scale tiny`.
A case is named by its flags, as in `tsm --scale tiny`.
"""

from collections import Counter
from functools import cache
from pathlib import Path

import yaml

from tests.support.helpers import REPOSITORY, ok, run

STORED = Path(__file__).with_name("stored") / "configs.yaml"
ABSENT = "(absent)"
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def shipped_cases():
    cases = []
    for path in sorted((REPOSITORY / "experiments/methods").glob("*.yaml")):
        method = yaml.load(path.read_bytes(), LOADER)
        flags = ["--scale tiny", "--scale small"]
        flags += [f"--variant {name}" for name in method.get("variants", {})]
        flags += [f"--recipe {name}" for name in method.get("recipes", {}) if name != "finetune"]
        cases += [path.stem, *(f"{path.stem} {each}" for each in flags)]
    return [*cases, "tsm --recipe from-scratch", "tsm --recipe linear-probe"]


def resolve(case):
    """By dotted keys, as the flags spell them."""
    printed = ok(run("fit", "--method", *case.split(), "--print_config")).out
    return dict(_flatten(yaml.load(printed, LOADER)))


def _flatten(settings, prefix=""):
    for key, value in settings.items():
        if isinstance(value, dict) and value:
            yield from _flatten(value, prefix if key == "init_args" else f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


@cache
def _stored():
    return yaml.load(STORED.read_bytes(), LOADER)


def stored_cases():
    return [case for case in _stored() if not case.startswith("common")]


def stored(case):
    return _combined(_stored(), [*_layers_beneath(case), case])


def _layers_beneath(case):
    method, _, flags = case.partition(" ")
    return ["common", method, f"common {flags}"] if flags else ["common"]


def _combined(content, names):
    settings = {key: value for name in names for key, value in content.get(name, {}).items()}
    return {key: value for key, value in settings.items() if value != ABSENT}


def differences(base, settings):
    """What turns `base` into `settings`. The types count, since 1 batch is not 1.0 of them."""
    keys = sorted(base.keys() | settings.keys())
    pairs = {key: (base.get(key, ABSENT), settings.get(key, ABSENT)) for key in keys}
    return {key: new for key, (old, new) in pairs.items() if repr(old) != repr(new)}


def _usual(layers):
    """The values that most of these layers share."""
    counts = Counter((key, repr(value)) for layer in layers for key, value in layer.items())
    items = [(key, value) for layer in layers for key, value in layer.items()]
    return dict(sorted({key: value for key, value in items if counts[key, repr(value)] > len(layers) / 2}.items()))


def record():
    resolved = {case: resolve(case) for case in shipped_cases()}
    methods = [case for case in resolved if " " not in case]
    content = {"common": _usual([resolved[method] for method in methods])}
    for flags in ("--scale tiny", "--scale small"):
        changes = [differences(resolved[method], resolved[f"{method} {flags}"]) for method in methods]
        content[f"common {flags}"] = _usual(changes)
    for case, settings in resolved.items():
        content[case] = differences(_combined(content, _layers_beneath(case)), settings)
    STORED.write_text(yaml.safe_dump(content, default_flow_style=None, sort_keys=False, width=116), encoding="utf-8")
