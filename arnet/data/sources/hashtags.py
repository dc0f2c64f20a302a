"""Which hashtags name an action (Ghadiyaram, Tran and Mahajan, 2019)."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

from arnet.core.extras import require_extra

_OPTIONAL_WORDS = frozenset("a an and at for in of on or the to with".split())
_WORD_BREAK = re.compile(r"[\s_/,-]+|(?<=[a-z])(?=[A-Z])")
_REMARK = re.compile(r"\(.*?\)")
_TAG = re.compile(r"#([^\s#,;|]+)")
_LONGEST_TAG = 200


class Seeds:
    """Matches hashtags to the names of actions.

    A hashtag matches a name if it joins all of the name's words, in any order, each as written or stemmed. Articles
    and other small words may be missing, and a remark in brackets is no part of the name. So ``catching a fish``
    has ``#catchingafish``, ``#catchfish`` and ``#fishcatching``. The hashtags are never listed, as a long name has
    millions.
    """

    def __init__(self, names: Sequence[str]) -> None:
        require_extra("hashtags", "Matching hashtags")
        self._words = {name: words_of(name) for name in names}
        self._names_with: dict[str, set[str]] = defaultdict(set)
        for name, words in self._words.items():
            for form in (form for word in words for form in _forms(word)):
                self._names_with[form].add(name)
        self.matching = lru_cache(2**20)(self._matching)

    def _matching(self, tag: str) -> frozenset[str]:
        """The names that a tag from :func:`tags_in` stands for."""
        starts = (tag[:end] for end in range(1, len(tag) + 1) if len(tag) <= _LONGEST_TAG)
        candidates = {name for start in starts for name in self._names_with.get(start, ())}
        return frozenset(name for name in candidates if _spells(tag, self._words[name]))


def words_of(name: str) -> tuple[str, ...]:
    """Those of an action's name, such as ``ApplyEyeMakeup`` or ``air_drumming``, folded as hashtags are."""
    return tuple(filter(None, map(_folded, _WORD_BREAK.split(_REMARK.sub(" ", name)))))


def tags_in(cell: str) -> set[str]:
    """The hashtags of a caption, or, where nothing has a ``#``, the items of a list. Only letters and digits count."""
    text = unicodedata.normalize("NFKC", cell)
    tags = _TAG.findall(text) or re.split(r"[,;|\n]" if re.search(r"[,;|\n]", text) or text[:1] == "[" else r"\s", text)
    return set(filter(None, map(_folded, tags)))


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text).casefold()
    # Emoji end in a variation selector, which is a mark like the vowels of many scripts.
    return "".join(each for each in letters if unicodedata.category(each)[0] in "LNM" and each != "\ufe0f")


@cache
def _forms(word: str) -> frozenset[str]:
    """The word and its stem. The stemmer leaves ``danc`` and ``babi``, which people write as dance and baby."""
    import snowballstemmer

    stem_of = snowballstemmer.stemmer("english").stemWord
    stem = stem_of(word)
    return frozenset({word, stem, *(form for form in (f"{stem}e", f"{stem[:-1]}y") if stem_of(form) == stem)})


def _spells(tag: str, words: tuple[str, ...]) -> bool:
    if not tag:
        return _OPTIONAL_WORDS.issuperset(words)
    for word in set(words):
        place = words.index(word)
        for form in filter(tag.startswith, _forms(word)):
            if _spells(tag[len(form) :], words[:place] + words[place + 1 :]):
                return True
    return False
