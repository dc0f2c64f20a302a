"""A comparison as text, Markdown, LaTeX and records. Users' names stay text in each."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

Table = dict[str, Any]

_TITLES = {"mean_class_accuracy": "mean class", "map": "mAP", "map_keep_all": "mAP, keep-all", "gap": "GAP"}
_WORDS = 2  # the leading columns, which are aligned on the left
_NOTE_WIDTH = 110
_SHRUNK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "±": r"$\pm$",
    "[": "{[}",  # after a row's end it would open an argument, as would a star
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "-": "-{}",  # flags keep both hyphens
}


def printable(text: str) -> str:
    """With control characters spelled out."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def metric_title(name: str) -> str:
    """As papers write it."""
    return _TITLES.get(name) or re.sub(r"hit(\d)", r"hit@\1", re.sub(r"top(\d)", r"top-\1", name)).replace("_", " ")


def title(table: Table) -> str:
    """The videos and the protocol."""
    videos, splits = table["videos"], table["official_splits"]
    count = f"{videos['evaluated']:,}" + (f" of {videos['expected']:,}") * (videos["evaluated"] != videos["expected"])
    which = [] if not splits else [f"{len(splits)} splits" if len(splits) > 1 else f"split {splits[0]}"]
    parts = [table["dataset"], *which, f"{count} {table['split']} videos", f"{table['protocol']} views"]
    return ", ".join(parts) + " (partial)" * table["partial"]


def as_text(tables: Sequence[Table]) -> str:
    """For a terminal."""
    lines = []
    for heading, cells, notes in _laid_out(tables, str):
        widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines += [heading, ""]
        for row in cells:
            gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
            padded = [cell + gaps[place] if place < _WORDS else gaps[place] + cell for place, cell in enumerate(row)]
            lines.append("  ".join(padded).rstrip())
        wrapper = textwrap.TextWrapper(_NOTE_WIDTH, "", "  ", break_long_words=False, break_on_hyphens=False)
        lines += ["", *map(wrapper.fill, notes), ""]
    return "\n".join(lines)


def as_markdown(tables: Sequence[Table]) -> str:
    """In GitHub's dialect."""

    def escape(text: str) -> str:
        text = re.sub(r"([\\`*_\[\]<>|&~$@]|:(?=//)|^[-+#=]|(?<=www)\.)", r"\\\1", text)
        return re.sub(r"^( *\d+)([.)] )", r"\1\\\2", text)  # or a note would open a numbered list

    lines = []
    for heading, cells, notes in _laid_out(tables, escape):
        cells.insert(1, ["---" if place < _WORDS else "--:" for place in range(len(cells[0]))])
        lines += [f"### {heading}", "", *(f"| {' | '.join(row)} |" for row in cells), ""]
        lines += [*(f"- {note}" for note in notes), ""]
    return "\n".join(lines)


def as_latex(tables: Sequence[Table]) -> str:
    """Floats for a document that loads booktabs."""

    def escape(text: str) -> str:
        return re.sub(r"-\{\}(?!-)", "-", "".join(_LATEX.get(each, each) for each in text))

    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for heading, cells, notes in _laid_out(tables, escape, numbered=False):
        header, *rows = (" & ".join(row) + r" \\" for row in cells)
        columns = "l" * _WORDS + "r" * (len(cells[0]) - _WORDS)
        lines += [r"\begin{table*}", r"\centering\footnotesize", rf"\caption{{{heading}}}", _SHRUNK_TO_FIT + "{%"]
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        lines += [r"\end{tabular}}", r"\par\smallskip\raggedright", *notes, r"\end{table*}", ""]
    return "\n".join(lines)


def as_records(tables: Sequence[Table]) -> tuple[list[str], list[list[Any]]]:
    """The header, and a record for each row and metric, in fractions."""
    records = []
    for number, table in enumerate(tables, 1):
        for row in table["rows"]:
            cost, paper = row["cost"] or {}, row["paper"] or {}
            about = {"table": number, **{key: table[key] for key in ("dataset", "split", "protocol")}}
            about |= {"official_splits": " ".join(map(str, table["official_splits"])), "partial": table["partial"]}
            about |= {"videos": table["videos"]["evaluated"], "leaked": table["videos"]["leaked"]}
            about |= {key: row[key] for key in ("name", "method", "variant", "stream", "scale", "input", "runs")}
            for name, figures in row["metrics"].items():
                test = figures["difference"] or {}
                record = about | {"metric": name} | {key: figures[key] for key in ("mean", "seed_sd", "split_sd")}
                record |= dict(zip(("low", "high"), figures["interval"] or (None, None), strict=True))
                record |= {"baseline": table["baseline"], "difference": test.get("value")}
                ends = test.get("interval", (None, None))
                record |= {"difference_low": ends[0], "difference_high": ends[1]}
                record |= {"p": test.get("p"), "p_holm": test.get("p_holm")}
                record |= {"without_leaks": row["without_leaks"].get(name)}
                record |= {"gmacs": cost.get("gmacs"), "flow_gmacs": cost.get("flow_gmacs")}
                record |= {"not_counted": "; ".join(cost.get("not_counted", []))}
                quoted = paper if paper.get("metric") == name else {}
                remarks = [quoted.get("conditions"), *(f"this row {each}" for each in quoted.get("differences", []))]
                record |= {"paper": quoted.get("value"), "paper_conditions": "; ".join(filter(None, remarks))}
                records.append(record)
    return list(records[0]), [list(record.values()) for record in records]


def _laid_out(
    tables: Sequence[Table], escape: Callable[[str], str], numbered: bool = True
) -> list[tuple[str, list[list[str]], list[str]]]:
    """Each table's heading, its cells under their header, and its notes."""

    def safe(texts: Sequence[str]) -> list[str]:
        return [escape(printable(text)) for text in texts]

    laid_out = []
    for number, table in enumerate(tables, 1):
        heading = f"Table {number}: " * (numbered and len(tables) > 1) + title(table)
        rows = [_cells(table, row) for row in table["rows"]]
        header = [name for name in rows[0] if any(row[name] for row in rows)]
        cells = [safe(header), *(safe([row[name] for name in header]) for row in rows)]
        notes = [*filter(None, [table["apart"]]), _legend(table, rows), *table["notes"]]
        laid_out.append((safe([heading])[0], cells, safe(notes)))
    return laid_out


def _cells(table: Table, row: dict[str, Any]) -> dict[str, str]:
    """By column. One that is empty in every row is left out."""
    metric, cost, paper = table["metric"], row["cost"], row["paper"]
    main = row["metrics"][metric]
    test, tests = main["difference"], sum(bool(each["metrics"][metric]["difference"]) for each in table["rows"])
    # EPIC-KITCHENS' top1 and top5 are its action's.
    others = dict.fromkeys(name for each in table["rows"] for name in each["metrics"] if not name.startswith("action_"))
    means = {name: figures["mean"] for name, figures in row["metrics"].items()}
    return {
        "Method": row["name"],
        "Input": row["input"],
        "Runs": str(row["runs"]),
        metric_title(metric): _percent(main["mean"])
        + ("" if main["seed_sd"] is None else f" ± {_percent(main['seed_sd'])}"),
        "95% interval": "{:.1f} to {:.1f}".format(*(100 * end for end in main["interval"])) if main["interval"] else "",
        "split SD": _percent(main["split_sd"]),
        "no leaks": _percent(row["without_leaks"].get(metric)) if table["videos"]["leaked"] else "",
        "Difference": "{:+.1f} ({:+.1f} to {:+.1f})".format(
            *(100 * each for each in (test["value"], *test["interval"]))
        )
        if test
        else "baseline" * row["baseline"],
        "p": _p(test["p"]) if test else "",
        "Holm p": _p(test["p_holm"]) if test and tests > 1 else "",
        **{metric_title(name): _percent(means.get(name)) for name in others if name != metric},
        "GMACs": ">" * bool(cost["not_counted"]) + amount(cost["gmacs"]) if cost else "",
        "of it flow": amount(cost["flow_gmacs"]) if cost and cost["flow_gmacs"] else "",
        "Paper": f"({100 * paper['value']:g}{'*' * bool(paper['differences'])})" if paper else "",
    }


def _legend(table: Table, rows: Sequence[dict[str, str]]) -> str:
    shown = {name for row in rows for name, cell in row.items() if cell}
    sentences = {
        "Figures are percentages.": True,
        "± is the standard deviation between seeds.": any("±" in row[metric_title(table["metric"])] for row in rows),
        f"Differences are paired against {table['baseline']}.": "p" in shown,
        "GMACs are for all views of one video.": "GMACs" in shown,
        "A paper's figure is a reference, under the conditions below.": "Paper" in shown,
        "* marks one for another scale, variant, stream or set of classes.": any("*" in row["Paper"] for row in rows),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def amount(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:,.0f}" if value >= 99.95 else f"{float(f'{value:.3g}'):.9f}".rstrip("0").rstrip(".")


def _percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:.1f}"


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def _width(text: str) -> int:
    """In a terminal's cells."""
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)
