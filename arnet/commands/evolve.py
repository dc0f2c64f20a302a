"""``arnet evolve``."""

import csv
import json
import math
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any

import yaml
from jsonargparse.typing import ClosedUnitInterval, NonNegativeInt, PositiveInt

from arnet.callbacks.checkpoints import LAST
from arnet.commands import fit
from arnet.config.config_tree import flatten, pieces_of
from arnet.config.settings import resolve
from arnet.config.stated import Stated
from arnet.core.errors import ArnetError, first_line, option
from arnet.core.files import check_format_version, digest_of, write_json, write_text
from arnet.core.messages import say
from arnet.core.outputs import check_folder, check_replaceable, starts_like
from arnet.core.parser import Parser
from arnet.core.text import read_text
from arnet.core.yaml_text import parse_yaml
from arnet.data.store.dataset import Description
from arnet.data.store.remote import Root, root_at
from arnet.models.backbones import AssembleNet
from arnet.models.backbones.assembly_graph import Node
from arnet.models.evolution import mutate, random_graph, tournament
from arnet.modules import loading
from arnet.training.run_folder import Progress, RunFolder, result_settings

FORMAT_VERSION = 1
_RECORD, _BEST, _GRAPH = "search.json", "best.yaml", "model.network.backbone.graph"
_OWN_FLAGS = ("--out", "--population", "--tournament", "--rounds", "--threshold", "--seed")
_SET_HERE = ("--run_dir", "--init_from", "--print_config", "--trainer.devices", "--trainer.num_nodes", f"--{_GRAPH}")


@dataclass(frozen=True)
class Candidate:
    """A trained graph, with its edges' weights. The first population has no parents."""

    graph: list[Node]
    fitness: float
    parent: int | None


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    own, for_fit = _divided(arguments)
    chosen = _parser().parse_args(own)
    flags = ["--method", "assemblenet", "--trainer.logger", "false", *for_fit, "--trainer.devices", "1"]
    rules = [chosen.population, chosen.tournament, chosen.threshold, chosen.seed]
    out = Path(chosen.out)
    root = _checked_root(flags)
    videos = _fingerprints(root)
    check_folder(out)
    is_search = check_replaceable(out / _RECORD, starts_like(rb'\{\s*"format_version"'), "the record of a search")
    if not is_search and {each.name for each in out.glob("*")} - {".lock", _RECORD, f"{_RECORD}.partial"}:
        raise ArnetError(f"{out} holds other files than a search: choose another {option('out')}.")
    out.mkdir(parents=True, exist_ok=True)
    with RunFolder(out):  # for its lock
        settings, length = _what_trains(flags)
        if earlier := _settings_of_earlier_release(out / "0000" / "config.yaml", flags, settings):
            flags, settings, length = earlier
        digest = digest_of([rules, [sorted(settings.items()), length, *videos]])
        candidates = _read(out, digest)
        _write(out, digest, candidates)
        for number in range(len(candidates), total := chosen.population + chosen.rounds):
            rng, parent = Random(f"{chosen.seed} {number}"), None
            if number >= chosen.population:
                parent = tournament([each.fitness for each in candidates], chosen.population, chosen.tournament, rng)
            graph = random_graph(rng) if parent is None else mutate(candidates[parent].graph, rng, chosen.threshold)
            say(f"Candidate {number} of 0 to {total - 1}: {'random' if parent is None else f'a child of {parent}'}.")
            folder = out / f"{number:04d}"
            candidates.append(Candidate(*_train(graph, flags, folder), parent))
            if _fingerprints(root) != videos:
                shutil.rmtree(folder / "checkpoints")  # or the candidate would not start again
                raise ArnetError(f"{root} changed during the search: restore it, or choose another {option('out')}.")
            _write(out, digest, candidates)
            shutil.rmtree(folder / "checkpoints")  # hundreds would fill a disk, and the graph is what is wanted
    best = max(range(len(candidates)), key=lambda number: candidates[number].fitness)
    if chosen.json:
        rows = [{"fitness": each.fitness, "parent": each.parent} for each in candidates]
        print(json.dumps({"best": best, "config": str(out / _BEST), "candidates": rows}, indent=2))
    else:
        print(f"Of {len(candidates)} candidates, {best} is the fittest, with {candidates[best].fitness:.4f}.")
        print(f"Train it with `arnet fit --method assemblenet --config {out / _BEST}`.")


def _parser() -> Parser:
    parser = Parser(
        prog="arnet evolve",
        description="Search for an AssembleNet graph by evolution. Every other flag goes to each candidate's "
        f"`arnet fit`, such as {option('data.root')}, {option('scale')} and {option('trainer.max_epochs')}. The same "
        "command again resumes.",
    )
    add = parser.add_argument
    add("--out", required=True, help="A folder for the search.")
    add("--population", type=PositiveInt, default=20, help="How many graphs start at random, and how many survive.")
    add("--tournament", type=PositiveInt, default=5, help="Each parent is the fittest of this many.")
    add("--rounds", type=NonNegativeInt, default=200, help="How many children are trained. Raise it to go on.")
    add("--threshold", type=ClosedUnitInterval, default=0.5, help="A child keeps the edges with a greater weight.")
    add("--seed", type=int, default=0, help="Fixes the graphs and the tournaments.")
    add("--json", action="store_true", help="Print only JSON.")
    return parser


def _divided(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The search's own arguments, and those of ``fit``."""
    own, others = list[str](), list[str]()
    for before, word in zip(["", *arguments], arguments, strict=False):
        if (flag := word.partition("=")[0]) in _SET_HERE:
            raise ArnetError(
                f"{flag} does not apply: each candidate trains from scratch, on one device, in {option('out')}."
            )
        (own if before in _OWN_FLAGS or flag in (*_OWN_FLAGS, "--json", "--help", "-h") else others).append(word)
    return own, others


def _checked_root(flags: list[str]) -> Root:
    """The dataset, once it is sure that the flags name a backbone to search."""
    settings, _ = resolve(flags)
    backbone = dict(flatten(settings)).get("model.network.backbone.class_path")
    if AssembleNet not in pieces_of({"class_path": backbone}):
        raise ArnetError(f"`arnet evolve` searches the graph of an AssembleNet backbone, not {backbone}.")
    return root_at(str(settings["data"]["root"]))


def _fingerprints(root: Root) -> list[str]:
    splits = Description.read(root).splits
    if not {"train", "val"} <= splits.keys():
        raise ArnetError(f"{root} needs a train and a val split: the test split never chooses a graph.")
    return [splits["train"].fingerprint, splits["val"].fingerprint]


def _what_trains(flags: list[str]) -> tuple[dict[str, Any], list[Any]]:
    """All that a candidate's fitness depends on besides its graph and the videos."""
    resolved = fit.FitCLI("evolve", *resolve(flags)).resolved(with_links=True)
    length = [resolved["trainer"][key] for key in ("max_epochs", "max_steps")]
    return result_settings(resolved), length


def _settings_of_earlier_release(
    config: Path, flags: list[str], now: dict[str, Any]
) -> tuple[list[str], dict[str, Any], list[Any]] | None:
    """If the first candidate's `config` lacks settings that exist `now`: the flags that train the others as it was.

    They come with what they train, in the terms that its release knew.
    """
    if not config.exists():
        return None
    known = dict(flatten(parse_yaml(read_text(config), str(config))))
    # The optimiser and the schedule are saved beside the model, and resolved within it.
    known |= {f"model.{key}": value for key, value in known.items() if key.startswith(("optimizer.", "schedule."))}
    if now.keys() <= known.keys():
        return None
    say(f"An earlier release began this search, and it keeps the settings in {config}.")
    stated = {*known, *(f"{prefix}{key}" for key in Stated.read(flags).chosen for prefix in ("", "model."))}
    flags = ["--config", str(config), *flags]
    settings, length = _what_trains(flags)
    settings |= {key: now[key] for key in (_GRAPH, "data.balance")}  # which a candidate's run fills in
    return flags, {key: value for key, value in settings.items() if key in stated}, length


def _train(graph: list[Node], flags: list[str], folder: Path) -> tuple[list[Node], float]:
    """The graph with its learned weights, and its top-1 plus top-5 accuracy, or its mAP, in the last validation."""
    fit.run([*flags, "--run_dir", str(folder), f"--{_GRAPH}", json.dumps(_plain(graph))])
    checkpoint = folder / "checkpoints" / LAST
    progress = Progress.read(checkpoint)
    with (folder / "metrics.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for names in (("val/top1", "val/top5"), ("val/map",)):
        if progress.is_finished and (scored := [row for row in rows if row.get(names[0])]):
            fitness = sum(float(scored[-1].get(name) or 0) for name in names)
            backbone = loading.load(checkpoint).network.get_submodule("backbone")
            assert isinstance(backbone, AssembleNet)
            return backbone.learned_graph(), fitness if math.isfinite(fitness) else 0.0
    raise ArnetError(f"The run in {folder} did not finish with a validation: let it last for at least one epoch.")


def _plain(graph: Sequence[Node]) -> list[dict[str, Any]]:
    """Without the fields that a node does not use."""
    stated = [{key: value for key, value in asdict(node).items() if value not in (None, ())} for node in graph]
    return json.loads(json.dumps(stated))


def _write(out: Path, digest: str, candidates: list[Candidate]) -> None:
    rows = [vars(each) | {"graph": _plain(each.graph)} for each in candidates]
    write_json(out / _RECORD, {"format_version": FORMAT_VERSION, "settings": digest, "candidates": rows})
    if rows:
        best = {_GRAPH: max(rows, key=lambda row: row["fitness"])["graph"]}
        write_text(out / _BEST, yaml.safe_dump(best, sort_keys=False, default_flow_style=None))


def _read(out: Path, digest: str) -> list[Candidate]:
    path = out / _RECORD
    if not path.exists() or not path.stat().st_size:
        return []
    try:
        content = json.loads(path.read_bytes())
        check_format_version(path, content["format_version"], FORMAT_VERSION)
        if content["candidates"] and content["settings"] != digest:
            raise ArnetError(f"{out} holds a search with other settings or data: choose another {option('out')}.")
        return [
            Candidate([Node(**node) for node in row["graph"]], float(row["fitness"]), row["parent"])
            for row in content["candidates"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise ArnetError(f"{path} is damaged: {first_line(error)}.") from error
