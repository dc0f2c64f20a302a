"""The tutorial's commands, as they stand on its page, and what it says that they show."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support.helpers import REPOSITORY, ok, plain_decode, read_json, run

PAGE = (REPOSITORY / "docs" / "guides" / "tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


def test_the_tutorial():
    printed = {}
    for line in "".join(blocks("sh")).splitlines():
        program, *words = shlex.split(line)
        printed[words[0]] = python(*words) if program == "python" else ok(run(*words)).out

    (table,) = read_json(Path("comparison/comparison.json"))["tables"]
    rows = {row["name"]: row["metrics"]["top1"] for row in table["rows"]}
    assert rows["tsn"]["interval"][0] < 0.5 < rows["tsn"]["interval"][1]
    assert all(rows[name]["mean"] >= 0.9 and rows[name]["difference"]["p"] < 0.001 for name in ("tsm", "r3d"))
    assert all(Path(f"comparison/comparison.{kind}").stat().st_size for kind in ("md", "tex", "csv", "png"))
    assert "data:video/mp4" in Path("results/tsn/report.html").read_text(encoding="utf-8")

    tsn, tsm = (read_json(Path(f"probes/{method}/probe.json"))["probes"] for method in ("tsn", "tsm"))
    assert tsn["shuffled"]["largest_score_change"] < 1e-5 < tsn["frozen"]["largest_score_change"]
    top1 = {probe: found["metrics"]["top1"] for probe, found in tsm.items()}
    assert min(top1["original"], top1["background_masked"]) >= 0.9 and top1["reversed"] <= 0.1
    assert 0.35 <= top1["shuffled"] <= 0.65  # three standard deviations of 100 coin tosses
    assert len(plain_decode(Path("why.mp4").read_bytes())) >= 8

    score, label = printed["predict"].splitlines()[1].split(maxsplit=1)
    assert label == "moving left" and float(score.rstrip("%")) > 90
    label, score = python("-c", *blocks("python")).rsplit(maxsplit=1)
    assert label == "moving left" and float(score) > 0.9
