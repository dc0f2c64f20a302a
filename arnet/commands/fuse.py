"""``arnet fuse``."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from arnet.comparison.fusion import aligned, fit_weights, fused, merit
from arnet.comparison.recordings import Recordings
from arnet.comparison.shared_leaks import is_official
from arnet.comparison.tables import printable
from arnet.core.errors import ArnetError, listed, option, unknown
from arnet.core.files import digest_of
from arnet.core.parser import Parser
from arnet.metrics.evaluation import Evaluation, evaluate
from arnet.metrics.scores import Scores
from arnet.reports.result_files import fusion_folder
from arnet.reports.results import Result, SavedScores, same_footage
from arnet.reports.writing import metric_lines, write_report
from arnet.training.leaks import counted_videos, leak_sections


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    parser = Parser(prog="arnet fuse", description="Average the saved scores of several streams or models.")
    add = parser.add_argument
    add("results", nargs="+", metavar="RESULTS", help="Two or more result folders, of the same videos.")
    add("--val", nargs="+", metavar="RESULTS", help="Fit the weights on these: each checkpoint's validation results.")
    add("--weights", nargs="+", type=float, help="Fixed weights, one for each result. By default they are equal.")
    add("--metric", help="What --val maximises; by default the benchmark's, or else top1 or map.")
    add("--name", help="What `arnet compare` calls the fusion; by default its members' names.")
    add("--out", help="The folder for the results; results/fused by default.")
    add("--json", action="store_true", help="Print only JSON.")
    chosen = parser.parse_args(arguments)
    results, held_out = ([Result.read(Path(path)) for path in paths or []] for paths in (chosen.results, chosen.val))
    _check(results, held_out, Path(chosen.out or "results/fused"))
    out = fusion_folder(chosen.out, list(map(str, results)))
    if chosen.weights and held_out:
        raise ArnetError(f"Pass {option('val')} to fit the weights, or {option('weights')} to fix them, but not both.")
    if chosen.metric and not held_out:
        raise ArnetError(f"{option('metric')} is what the weights are fitted for, so it needs {option('val')}.")

    members = aligned(results)
    if held_out:
        weights, fitted = _fit(results, held_out, chosen.metric)
    else:
        weights, fitted = _fixed(chosen.weights or [1.0] * len(results), len(results)), None
    saved = fused(members, weights)
    evaluation = _evaluate(saved, results[0])
    if not is_official(results) and not (is_clean := _is_clean(saved, results)).all():
        evaluation = replace(_evaluate(saved, results[0], is_clean), with_leaks=evaluation)
    report = _report(results, saved, evaluation, weights, fitted, chosen.name)
    recordings = Recordings.of(results)
    names = recordings.names_of(saved.videos) if recordings.are_known else None
    write_report(out, report, evaluation, saved.labels, saved.videos.tolist(), names)
    print(json.dumps(report, indent=2) if chosen.json else "\n".join(map(printable, _summary(results, report, out))))


def _check(results: Sequence[Result], held_out: Sequence[Result], out: Path) -> None:
    if len(results) < 2:
        raise ArnetError("Fusing needs at least two results.")
    for place, result in enumerate(results):
        for earlier in results[:place]:
            if result.checksums and result.checksums == earlier.checksums and _same_network(result, earlier):
                raise ArnetError(
                    f"{result} and {earlier} are the same result: {option('weights')} gives one a larger share."
                )
    if any(out.resolve() == each.path.parent.resolve() for each in (*results, *held_out)):
        raise ArnetError(f"{option('out', out)} is one of the results to fuse: choose another folder.")


def _fixed(weights: Sequence[float], count: int) -> list[float]:
    if len(weights) != count:
        raise ArnetError(f"{option('weights')} needs a number for each of the {count} results, but has {len(weights)}.")
    if min(weights) < 0 or not 0 < sum(weights) < math.inf:
        raise ArnetError(f"{option('weights')} must be finite, none below 0, and not all 0.")
    return [weight / sum(weights) for weight in weights]


def _same_network(one: Result, other: Result) -> bool:
    """By their weights, which a run that goes on changes under the same path. Earlier releases kept only the path."""
    ours, theirs = one.report, other.report
    if ours.stream != theirs.stream:
        return False
    if ours.weights_fingerprint and theirs.weights_fingerprint:
        return ours.weights_fingerprint == theirs.weights_fingerprint
    return ours.checkpoint == theirs.checkpoint


def _fit(results: Sequence[Result], held_out: Sequence[Result], metric: str | None) -> tuple[list[float], Any]:
    """The weights, and what the report says of their fitting."""
    if len(held_out) != len(results):
        raise ArnetError(
            f"{option('val')} needs a result for each of the {len(results)} to fuse, but has {len(held_out)}."
        )
    data, scored, paired = same_footage([*results, *held_out]), results[0], list[Result]()
    for each in held_out:
        if each.report.split != "val":
            raise ArnetError(
                f"{option('val', each)} scores the {each.report.split} split: fit on `arnet validate`'s results."
            )
        is_same_split = data[each.report.dataset_fingerprint] == data[scored.report.dataset_fingerprint]
        if is_same_split or (not each.why_no_scores and np.isin(each.videos, scored.videos).any()):
            cause = ", as `test` does where there is no test split, and on Kinetics" * (scored.report.split == "val")
            raise ArnetError(
                f"{scored} scores videos of {option('val', each)}{cause}. Weights fitted on them would flatter the "
                "result: "
                f"leave out {option('val')}, or pass {option('weights')}."
            )
    for result in results:
        own = [each for each in held_out if each not in paired and _same_network(result, each)]
        if not own:
            raise ArnetError(
                f"No {option('val')} result is from the checkpoint and stream of {result}: run `arnet validate` on "
                "them."
            )
        paired.append(max(own, key=lambda each: each.report.protocol == result.report.protocol))
    members, rule = aligned(paired), paired[0].scoring.rule
    is_clean = _is_clean(members[0], paired)  # or the member that had seen most videos would get most weight
    members = [member.only(is_clean) for member in members]
    usable = members[0].measures(rule).keys() & paired[0].report.metrics
    if (metric := metric or paired[0].main_metric) not in usable:
        raise unknown("metric to fit", metric, usable)
    weights = fit_weights(members, metric, rule)
    reached = merit(fused(members, weights), metric, rule)[0]
    return weights, {"results": list(map(str, paired)), "videos": len(members[0].videos), "metrics": {metric: reached}}


def _is_clean(saved: SavedScores, results: Sequence[Result]) -> np.ndarray:
    """Whether each video leaks for none of the results."""
    is_clean = ~np.isin(saved.videos, [video for result in results for video in result.report.leaks or []])
    if not is_clean.any():
        raise ArnetError(
            f"Every video leaks for one of {listed(list(map(str, results)))}, so their fusion has no score."
        )
    return is_clean


def _evaluate(saved: SavedScores, like: Result, rows: np.ndarray | slice = np.s_[:]) -> Evaluation:
    truth, positions = torch.from_numpy(saved.truth[rows]).long(), torch.arange(len(saved.videos))[rows]
    labels = truth if saved.labels.multi_label else truth.argmax(1)
    scores = Scores(positions, torch.from_numpy(saved.scores[rows]), labels, torch.zeros(len(positions)))
    evaluation = evaluate(scores, saved.labels, like.scoring.rule, saved.videos.tolist())
    evaluation.metrics.pop("clip_hit1", None)  # single views' scores are not kept
    return evaluation


def _report(
    results: Sequence[Result],
    saved: SavedScores,
    evaluation: Evaluation,
    weights: Sequence[float],
    fitted: dict[str, Any] | None,
    name: str | None,
) -> dict[str, Any]:
    reports, first = [result.report for result in results], results[0].report
    leaks = sorted({video for report in reports for video in report.leaks or []})
    is_checked, is_clean = all(each.videos.leaked is not None for each in reports), _is_clean(saved, results)
    clean = _evaluate(saved, results[0], is_clean) if leaks else evaluation
    whole = evaluation.with_leaks
    trained_here = {report.trained_on_this_dataset for report in reports}
    notes = list(dict.fromkeys(note for report in reports for note in report.notes))
    notes += ["A fusion has no figures for the benchmark's subsets, as results do not list their videos."] * bool(
        first.subsets
    )
    return {
        "metrics": evaluation.metrics,
        "videos": first.videos.model_dump() | {"leaked": len(leaks) if is_checked else None},
        "with_leaks": whole and {"videos": len(saved.videos), "metrics": whole.metrics},
        "without_leaks": {"videos": int(is_clean.sum()), "metrics": clean.metrics} if is_checked or leaks else None,
        "subsets": {},
        "fusion": {"results": list(map(str, results)), "weights": list(weights), "fitted_on": fitted},
        "method": name or "+".join(result.name for result in results),
        "variant": None,
        "stream": None,
        "checkpoint": "+".join(dict.fromkeys(Path(report.checkpoint).stem for report in reports)),
        "precision": "+".join(dict.fromkeys(report.precision for report in reports)),
        **{key: _shared([getattr(report, key) for report in reports]) for key in ("scale", "recipe")},
        **first.model_dump(include={"dataset", "benchmark", "official_split", "split"}),
        **first.model_dump(include={f"{kind}_fingerprint" for kind in ("dataset", "footage", "packing")}),
        "trained_on_this_dataset": False if False in trained_here else _shared(list(trained_here)),
        "protocol": _protocol(results),
        "cost": _cost(results),
        **_identity(results, weights, fitted),
        "notes": notes,
        "leaks": leaks if is_checked or leaks else None,
        "per_class": evaluation.per_class,
    }


def _shared(values: Sequence[Any]) -> Any:
    return values[0] if all(value == values[0] for value in values) else None


def _protocol(results: Sequence[Result]) -> dict[str, Any]:
    """What the members share, and null for the rest."""
    protocols = [result.report.protocol.model_dump() for result in results]
    shared = {key: _shared([protocol[key] for protocol in protocols]) for key in protocols[0]}
    views = shared["clips"] * shared["crops"] if shared["clips"] and shared["crops"] else None
    return shared | {"name": shared["name"] or "+".join(sorted({each.views for each in results})), "views": views}


def _cost(results: Sequence[Result]) -> dict[str, Any] | None:
    costs = [cost for result in results if (cost := result.cost)]
    if len(costs) < len(results):
        return None
    sums = {key: sum(getattr(cost, key) for cost in costs) for key in ("gmacs", "flow_gmacs")}
    return sums | {"not_counted": list(dict.fromkeys(part for cost in costs for part in cost.not_counted))}


def _identity(results: Sequence[Result], weights: Sequence[float], fitted: dict[str, Any] | None) -> dict[str, Any]:
    """What lets ``compare`` pool the same fusion over seeds and splits, and nothing else."""
    seeds = [result.seed for result in results]
    seed = _shared(seeds)
    settings: dict[str, Any] = {
        "weights": f"fitted for {min(fitted['metrics'])}" if fitted else [round(weight, 4) for weight in weights]
    }
    if seed is None:  # ensembles of several seeds may share members, so they are not independent runs
        settings["seeds"] = seeds
    for number, result in enumerate(results, 1):
        settings |= {f"{number}.{key}": value for key, value in (result.settings | {"views": result.views}).items()}
    networks = [result.report.weights_fingerprint or result.report.checkpoint for result in results]
    return {
        "seed": seed,
        "weights_fingerprint": digest_of([networks, list(weights)]),
        "training_fingerprint": digest_of([result.report.training_fingerprint for result in results]),
        "settings": {key: value for key, value in settings.items() if value is not None},
    }


def _summary(results: Sequence[Result], report: dict[str, Any], out: Path) -> list[str]:
    fusion, metric = report["fusion"], results[0].main_metric
    fitted = fusion["fitted_on"]
    lines = [f"Weights, fitted on {fitted['videos']} validation videos" if fitted else "Weights"]
    for result, weight in zip(results, fusion["weights"], strict=True):
        alone = result.report.metrics.get(metric)
        lines.append(f"  {weight:.3f}  {result}" + ("" if alone is None else f" ({metric} {alone:.2%} alone)"))
    for title, metrics in ({counted_videos(report): report["metrics"]} | leak_sections(report)).items():
        lines += [title, *metric_lines(metrics)]
    if cost := report["cost"]:
        lines.append(f"A video takes {'more than ' * bool(cost['not_counted'])}{cost['gmacs']:.3g} GMACs.")
    return [*lines, *report["notes"], f"Results are in {out}."]
