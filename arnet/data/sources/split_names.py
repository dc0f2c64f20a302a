"""The words by which users name their splits, in cells, headings, folders and file names."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from arnet.core.errors import ArnetError
from arnet.data.sources.listing import Listing
from arnet.data.store.splits import SPLIT_NAMES

VAGUE_SPLITS = {
    "trainval": ["train"],
    "development": ["train", "val"],
    "holdout": ["test", "val"],
    "eval": ["test", "val"],
}
"""Each of these words, in turn, is the first of its splits that the source does not have yet."""

_SPLIT_WORDS = {
    **SPLIT_NAMES,
    **dict.fromkeys(["trn", "entrenamiento", "entraînement", "apprentissage", "treino", "训练", "训练集"], "train"),
    **dict.fromkeys(["validación", "validierung", "validação", "验证", "验证集"], "val"),
    **dict.fromkeys(["tst", "prueba", "teste", "测试", "测试集"], "test"),
    **dict.fromkeys(["訓練", "学習", "학습", "훈련", "обучение"], "train"),
    **dict.fromkeys(["驗證", "検証", "검증", "валидация"], "val"),
    **dict.fromkeys(["測試", "テスト", "테스트", "тест"], "test"),
    **dict.fromkeys(["eval", "evaluate", "evaluation"], "eval"),
    **dict.fromkeys(["holdout", "heldout"], "holdout"),
    "trainval": "trainval",
    "development": "development",
}
_FILLERS = "set|split|subset|data|s?daten|dataset|video|vid|clip|file|frame|image|list|sample|folder|dir"
_AFFIXES = re.compile(f"^is|({_FILLERS})s?$")


class Mentions(NamedTuple):
    """The splits in a name, and its other words, apart from fillers such as ``set`` and ``videos``."""

    splits: frozenset[str]
    others: tuple[str, ...]


def words_of(name: str) -> list[str]:
    """The words of a name in lower case, whether spaces, punctuation, digits or capitals part them."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W\d_]+", spaced.lower())


def mentions(name: str) -> Mentions:
    """What a name such as ``ucf_test_videos`` says."""
    text = re.sub(r"\b(hold|held) out", r"\1out", " ".join(words_of(name)))
    words = [_AFFIXES.sub("", word) for word in text.split()]
    splits = frozenset(_SPLIT_WORDS[word] for word in words if word in _SPLIT_WORDS)
    return Mentions(splits, tuple(word for word in words if word and word not in _SPLIT_WORDS))


def split_in(name: str) -> str | None:
    """The one split that a name mentions, among whatever other words."""
    splits = mentions(name).splits
    return min(splits) if len(splits) == 1 else None


def split_called(name: str) -> str | None:
    """The split that a whole name stands for, such as ``Test``, ``train_set`` or ``Training data``."""
    return None if mentions(name).others else split_in(name)


def with_given_splits(listing: Listing, origin: str) -> Listing:
    """Record where the entries' splits came from, and give each vague one the place that the others leave free."""
    meant = _settled({entry.split for entry in listing.entries if entry.split}, origin)
    if not meant:
        return replace(listing, split_origin=origin)
    entries = [replace(entry, split=meant.get(entry.split or "", entry.split)) for entry in listing.entries]
    readings = " and ".join(f"'{word}' as {split}" for word, split in meant.items())
    return replace(listing, entries=entries, split_origin=f"{origin}, with {readings}")


def _settled(splits: Iterable[str], origin: str) -> dict[str, str]:
    taken = set(splits)
    meant = {}
    for word, choices in VAGUE_SPLITS.items():
        if word not in taken:
            continue
        free = [split for split in choices if split not in taken]
        if not free or "train" not in {*taken, *free}:
            raise ArnetError(f"It is unclear which split '{word}' is, in {origin}: call it train, val or test.")
        meant[word] = free[0]
        taken.add(free[0])
    return meant
