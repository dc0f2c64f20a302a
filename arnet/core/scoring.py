"""How a benchmark is scored, as its preset says."""

from dataclasses import dataclass
from typing import Literal

from arnet.core import experiments

Rule = Literal["accuracy", "hit", "map", "charades", "activitynet", "parts", "ava", "gap"]


@dataclass(frozen=True)
class Scoring:
    """A preset's ``scoring``.

    Args:
        rule: Which figures are computed, and how.
        official_splits: How many splits the published figure covers, each trained apart.
        pooled: They are folds that test every video once, so their videos are counted together.
        split: The split that papers give the figure on, which ``test`` takes unless it is told otherwise.
        note: What every report on the benchmark says.
        task: The class path of the module that takes a classifier's place on it, if it asks for more than classes.
    """

    rule: Rule = "accuracy"
    official_splits: int = 1
    pooled: bool = False
    split: Literal["val", "test"] = "test"
    note: str = ""
    task: str | None = None

    @property
    def by_class_scores(self) -> bool:
        """Whether its metrics follow from each video's class scores, which results keep. Another task's need more."""
        return self.task is None

    @classmethod
    def of(cls, benchmark: str | None) -> "Scoring":
        """The scoring of a benchmark, or of a user's own data."""
        return cls(**experiments.read("dataset", benchmark)["scoring"]) if benchmark else cls()
