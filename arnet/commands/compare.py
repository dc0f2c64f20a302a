"""``arnet compare``."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from arnet.callbacks.wandb_logger import finish_wandb, say_where
from arnet.callbacks.wandb_run import WandbOptions, whole_table
from arnet.comparison.caveats import caveats
from arnet.comparison.figures import tabulate
from arnet.comparison.grouping import Row, arrange
from arnet.comparison.naming import name_rows
from arnet.core.errors import ArnetError, listed, option, unknown
from arnet.core.files import write_csv, write_json, write_text
from arnet.core.messages import say
from arnet.core.outputs import IsOwn, check_folder, check_replaceable, starts_like
from arnet.core.parser import Parser
from arnet.reports.results import REPORT, PretextReportError, Result


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    parser = Parser(prog="arnet compare", description="Put results in one table, with intervals, tests and costs.")
    add = parser.add_argument
    add("results", nargs="+", metavar="RESULTS", help="Result folders, their report.json, or folders that hold many.")
    add("--baseline", help="A row's name or result folder, which every other row is tested against.")
    add("--metric", help="What ranks the rows; by default the benchmark's, or else top1 or map.")
    add("--out", help="A folder for comparison.md, .tex, .csv, .json and .png, and for the W&B run.")
    add("--format", type=Literal["text", "markdown", "latex"], default="text", help="How the tables are printed.")
    add("--json", action="store_true", help="Print only JSON.")
    add("--wandb", type=WandbOptions, default=WandbOptions())
    chosen = parser.parse_args(arguments)
    out = chosen.out and Path(chosen.out)
    if out:
        _check_out(out)

    tables = compare(_read(chosen.results), chosen.baseline, chosen.metric)
    if out:
        _write(out, tables)
    printers = {
        "text": tables.as_text,
        "markdown": tables.as_markdown,
        "latex": tables.as_latex,
    }
    print(json.dumps({"tables": tables}, indent=2) if chosen.json else printers[chosen.format](tables).rstrip("\n"))
    options = WandbOptions(**chosen.wandb.as_dict())
    if (out or options != WandbOptions()) and options.mode != "disabled":
        _log(options, out, tables)


def compare(results: Sequence[Result], baseline: str | None = None, metric: str | None = None) -> list[dict[str, Any]]:
    """A table for each set of results that may be ranked together."""
    if metric and metric not in (known := {name for result in results for name in result.report.metrics}):
        raise unknown("metric", metric, known)
    arranged = arrange(results)
    naming = [name_rows(rows) for rows in arranged.values()]
    baselines = _baselines(baseline, list(arranged.values())) if baseline else [None] * len(arranged)
    tables: list[dict[str, Any]] = []
    for (ground, rows), base, notes in zip(arranged.items(), baselines, naming, strict=True):
        table = tabulate(ground, rows, base, metric)
        earlier = list(arranged)[: len(tables)]
        nearest = min(earlier, key=ground.distance, default=None)
        table["apart"] = nearest and f"Not ranked with table {earlier.index(nearest) + 1}: {ground.against(nearest)}."
        if baseline and not base:
            notes.append(f"The baseline {baseline} is not in this table, so nothing here is tested.")
        if metric and metric != table["metric"]:
            notes.append(f"Not every row has {metric}, so {table['metric']} ranks them.")
        tables.append(table | {"notes": [*caveats(table, rows), *notes]})
    return tables


def _read(places: Sequence[str]) -> list[Result]:
    """Each result once. A folder of many may also hold those of pretext tasks."""
    results, of_pretexts = [], []
    for path in {path.resolve(): path for given in places for path in _reports_in(Path(given))}.values():
        try:
            results.append(Result.read(path))
        except PretextReportError as error:
            of_pretexts.append((str(path.parent), error))
    if not results:
        raise of_pretexts[0][1]
    if of_pretexts:
        say(f"Left out, as pretext tasks have no classes: {listed([folder for folder, _ in of_pretexts])}.")
    return results


def _reports_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif found := sorted({*path.rglob(REPORT), *path.glob(f"*/{REPORT}")}):  # the first follows no links
        yield from found
    else:
        raise ArnetError(f"{path} holds no {REPORT}: `arnet test --out FOLDER` writes results.")


def _baselines(baseline: str, tables: Sequence[Sequence[Row]]) -> list[Row | None]:
    """Each table's: the row of that name, or else the only one of that method, or else that in that folder."""

    def is_inside(row: Row) -> bool:
        return any(each.path.resolve().is_relative_to(Path(baseline).resolve()) for each in row.results + row.repeats)

    chosen: list[Row | None] = []
    for rows in tables:
        found = [row for row in rows if row.name == baseline] or [row for row in rows if row.first.name == baseline]
        if len(found := found or list(filter(is_inside, rows))) > 1:
            names = listed([f"'{row.name}'" for row in found])
            raise ArnetError(f"{option('baseline', baseline)} fits several rows: choose from {names}.")
        chosen.append(found[0] if found else None)
    if not any(chosen):
        if Path(baseline).exists():
            raise ArnetError(f"{option('baseline', baseline)} is not among the results: list it with them.")
        raise unknown("row", baseline, {row.name for rows in tables for row in rows})
    return chosen


def _check_out(out: Path) -> None:
    from arnet.comparison.plot import is_picture  # matplotlib takes a second to import

    files: dict[str, IsOwn] = {
        "comparison.json": starts_like(rb'\{\n  "tables": \[\n    \{'),
        "comparison.md": starts_like(rb"### .* videos, .* views.*\n\n\| Method \|"),
        "comparison.tex": starts_like(rb"% Needs \\usepackage\{booktabs,graphicx\}\.\n\\begin\{table\*\}"),
        "comparison.csv": starts_like(rb"table,dataset,split,protocol,"),
        "comparison.png": is_picture,
    }
    check_folder(out)
    found = [check_replaceable(out / name, is_own, "a result of `arnet compare`") for name, is_own in files.items()]
    if any(found):
        say(f"This replaces the earlier comparison in {out}.")


def _write(out: Path, tables: list[dict[str, Any]]) -> None:
    from arnet.comparison.plot import draw

    write_json(out / "comparison.json", {"tables": tables})
    write_text(out / "comparison.md", tables.as_markdown(tables))
    write_text(out / "comparison.tex", tables.as_latex(tables))
    write_csv(out / "comparison.csv", *tables.as_records(tables))
    if not draw(tables, out / "comparison.png"):
        (out / "comparison.png").unlink(missing_ok=True)
        say("No result has a cost, so there is no picture.")
    say(f"The comparison is in {out}.")


def _log(options: WandbOptions, out: Path | None, tables: list[dict[str, Any]]) -> None:
    import wandb

    header, records = tables.as_records(tables)
    media: dict[str, Any] = {
        f"comparison/table_{number}": whole_table(header, [each for each in records if each[0] == number])
        for number in range(1, len(tables) + 1)
    }
    logger = options.logger(out or Path(), job="compare", group="comparisons", config={})
    try:
        say_where(logger.experiment)
        if out and (picture := out / "comparison.png").exists():
            media["comparison/accuracy_against_cost"] = wandb.Image(str(picture))
        logger.log_metrics(media)
        logger.finalize("success")
    finally:
        finish_wandb(0)
