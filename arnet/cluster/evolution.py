"""Searching for an AssembleNet graph by evolution."""

import json
import math
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import yaml

from arnet.config.config_tree import as_list, classes_in, flatten
from arnet.config.methods import method_config, require_dataset, resolve
from arnet.config.user_settings import Settings, UserSettings, dotted, with_arguments
from arnet.core.errors import ArnetError, first_line, is_on_command_line, option
from arnet.core.files import check_format_version, digest_of, write_json, write_text
from arnet.core.messages import say
from arnet.core.outputs import check_folder, check_replaceable, starts_like
from arnet.core.text import read_text
from arnet.core.yaml_text import parse_yaml
from arnet.data.store.dataset import Description
from arnet.data.store.remote import Root, root_at
from arnet.models.backbones import AssembleNet
from arnet.models.backbones.assembly_graph import Node
from arnet.models.evolution import mutate, random_graph
from arnet.models.evolution import tournament as hold_tournament
from arnet.modules import loading
from arnet.training.building import Scale
from arnet.training.fitting import fit
from arnet.training.run_folder import Progress, RunFolder, result_settings

FORMAT_VERSION = 1
_RECORD = "search.json"
_BEST = "best.yaml"
_GRAPH = "model.network.backbone.graph"
_SET_HERE = ("run_dir", "init_from", "trainer.devices", "trainer.num_nodes", _GRAPH)
_DEFAULTS = {"method": "assemblenet", "trainer.logger": False}


@dataclass(frozen=True)
class Candidate:
    """A trained graph.

    Args:
        graph: Its nodes, with the weights that their edges learned.
        fitness: Its top-1 plus top-5 accuracy, or its mAP, in its last validation.
        parent: The number of the candidate that it is a mutation of. The first population has none.
    """

    graph: list[Node] = field(repr=False)
    fitness: float
    parent: int | None


@dataclass(frozen=True)
class Search:
    """A finished search. Printing it names the fittest candidate.

    Args:
        candidates: In the order of their training.
        config: The settings file that holds the fittest graph.
    """

    candidates: list[Candidate]
    config: Path

    @property
    def best(self) -> int:
        """The number of the fittest candidate."""
        return max(range(len(self.candidates)), key=lambda number: self.candidates[number].fitness)

    def to_json(self) -> dict[str, Any]:
        rows = [{"fitness": each.fitness, "parent": each.parent} for each in self.candidates]
        return {"best": self.best, "config": str(self.config), "candidates": rows}

    def __str__(self) -> str:
        if is_on_command_line():
            advice = f"Train it with `arnet fit --method assemblenet --config {self.config}`."
        else:
            advice = (
                f"Train it with `arnet.fit('assemblenet', data=DATA, settings={{'config': {str(self.config)!r}}})`."
            )
        fitness = self.candidates[self.best].fitness
        return f"Of {len(self.candidates)} candidates, {self.best} is the fittest, with {fitness:.4f}.\n{advice}"


def evolve(
    *,
    out: str | Path,
    data: str | Path | None = None,
    scale: Scale | None = None,
    settings: Settings | None = None,
    population: int = 20,
    tournament: int = 5,
    rounds: int = 200,
    threshold: float = 0.5,
    seed: int = 0,
) -> Search:
    """Search for an AssembleNet graph by evolution. Running it again resumes the search.

    Each candidate is trained with the settings of `arnet fit`.

    Args:
        out: A folder for the search.
        data: The packed dataset, which needs a validation split. It is the setting ``data.root``.
        scale: The scale at which each candidate trains.
        settings: Any others for each candidate, such as ``trainer.max_epochs``.
        population: Population size: start with N random graphs, and keep the best N.
        tournament: Tournament size: each parent is the best of N graphs, drawn at random.
        rounds: How many children are trained. Raise it to continue a search.
        threshold: A child keeps its parent's edges whose learned weight is above this.
        seed: Fixes the graphs and the tournaments.

    Returns:
        Every candidate, and the file that holds the fittest graph.
    """
    for name, count, least in (("population", population, 1), ("tournament", tournament, 1), ("rounds", rounds, 0)):
        if count < least:
            raise ArnetError(f"{option(name)} must be at least {least}, not {count}.")
    if not 0 <= threshold <= 1:
        raise ArnetError(f"{option('threshold')} must be from 0 to 1, not {threshold}.")
    out = Path(out)
    settings = candidate_settings(with_arguments(settings, {"data.root": data, "scale": scale}))
    root = _checked_root(settings)
    videos = _fingerprints(root)
    _make_folder(out)
    with RunFolder(out):  # for its lock
        decisive, length = _what_trains(settings)
        earlier = _settings_of_earlier_release(out / "0000" / "config.yaml", settings, decisive)
        if earlier:
            settings, decisive, length = earlier
        rules = [population, tournament, float(threshold), seed]
        digest = digest_of([rules, [sorted(decisive.items()), length, *videos]])
        candidates = _read(out, digest)
        _write(out, digest, candidates)
        total = population + rounds
        for number in range(len(candidates), total):
            rng = Random(f"{seed} {number}")
            if number < population:
                parent = None
                graph = random_graph(rng)
            else:
                parent = hold_tournament([each.fitness for each in candidates], population, tournament, rng)
                graph = mutate(candidates[parent].graph, rng, threshold)
            say(f"Candidate {number} of 0 to {total - 1}: {'random' if parent is None else f'a child of {parent}'}.")
            folder = out / f"{number:04d}"
            candidates.append(Candidate(*_train(graph, settings, folder), parent))
            if _fingerprints(root) != videos:
                shutil.rmtree(folder / "checkpoints")  # or the candidate would not start again
                raise ArnetError(f"{root} changed during the search: restore it, or choose another {option('out')}.")
            _write(out, digest, candidates)
            shutil.rmtree(folder / "checkpoints")  # hundreds would fill a disk, and the graph is what is wanted
    return Search(candidates, out / _BEST)


def candidate_settings(settings: Settings) -> dict[str, Any]:
    """Those with which each candidate is trained, apart from its graph and its folder."""
    stated = dotted(UserSettings.read(settings).overrides)
    for key in _SET_HERE:
        if key in stated:
            raise ArnetError(
                f"{option(key)} does not apply: each candidate trains from scratch, on one device, in {option('out')}."
            )
    defaults = {key: value for key, value in _DEFAULTS.items() if key not in stated}
    return {**defaults, **settings, "trainer.devices": 1}


def _checked_root(settings: Settings) -> Root:
    """The dataset, once it is sure that the settings name a backbone to search."""
    backbone = dict(flatten(resolve(settings))).get("model.network.backbone.class_path")
    if AssembleNet not in classes_in({"class_path": backbone}):
        raise ArnetError(f"`arnet evolve` searches the graph of an AssembleNet backbone, not {backbone}.")
    config = method_config(settings)
    require_dataset(config)
    return root_at(str(config["data.root"]))


def _make_folder(out: Path) -> None:
    check_folder(out)
    is_search = check_replaceable(out / _RECORD, starts_like(rb'\{\s*"format_version"'), "the record of a search")
    if not is_search and {each.name for each in out.glob("*")} - {".lock", _RECORD, f"{_RECORD}.partial"}:
        raise ArnetError(f"{out} holds other files than a search: choose another {option('out')}.")
    out.mkdir(parents=True, exist_ok=True)


def _fingerprints(root: Root) -> list[str]:
    splits = Description.read(root).splits
    if not {"train", "val"} <= splits.keys():
        raise ArnetError(f"{root} needs a train and a val split: the test split never chooses a graph.")
    return [splits["train"].fingerprint, splits["val"].fingerprint]


def _what_trains(settings: Settings) -> tuple[dict[str, Any], list[Any]]:
    """All that a candidate's fitness depends on besides its graph and the videos."""
    resolved = method_config(settings).to_dict(with_links=True)
    length = [resolved["trainer"][key] for key in ("max_epochs", "max_steps")]
    return result_settings(resolved), length


def _settings_of_earlier_release(
    config: Path, settings: Settings, now: dict[str, Any]
) -> tuple[Settings, dict[str, Any], list[Any]] | None:
    """If the first candidate's `config` lacks settings that exist `now`: those that train the others as it was.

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
    stated = {*known, *(f"{prefix}{key}" for key in UserSettings.read(settings).values for prefix in ("", "model."))}
    settings = {**settings, "config": [config, *as_list(settings.get("config"))]}
    decisive, length = _what_trains(settings)
    decisive |= {key: now[key] for key in (_GRAPH, "data.balance")}  # which a candidate's run fills in
    return settings, {key: value for key, value in decisive.items() if key in stated}, length


def _train(graph: list[Node], settings: Settings, folder: Path) -> tuple[list[Node], float]:
    """The graph with its learned weights, and its fitness."""
    run = fit(run_dir=folder, settings={**settings, _GRAPH: _plain(graph)})
    names = ("val/top1", "val/top5") if "val/top1" in run.metrics else ("val/map",)
    scores = [run.metrics[name] for name in names if name in run.metrics]
    if not (scores and run.last and Progress.read(run.last).is_finished):
        raise ArnetError(f"The run in {folder} did not finish with a validation: let it last for at least one epoch.")
    backbone = loading.load(run.last).network.get_submodule("backbone")
    assert isinstance(backbone, AssembleNet)
    fitness = sum(scores)
    return backbone.learned_graph(), fitness if math.isfinite(fitness) else 0.0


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
