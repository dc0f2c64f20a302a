"""What ties videos to one recording or person, short of their pictures: a group value, or their file names."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from arnet.data.store.splits import UNLABELLED
from arnet.data.video.footage import without_span


class Video(Protocol):
    """A video in a listing, or one that is already packed."""

    @property
    def name(self) -> str:
        """Its path within its source."""

    @property
    def labels(self) -> tuple[str, ...]:
        """Its class names."""

    @property
    def split(self) -> str | None:
        """Its split, if it has one yet."""

    @property
    def group(self) -> str | None:
        """The value in its group column."""

    @property
    def source_file(self) -> object:
        """Equal for all videos that were cut from one file."""


# These match names in lower case. UCF101 and UCF50 name the clips of one recording v_<class>_g<group>_c<clip>.
_UCF_CLIP = re.compile(r"(v_.+_g\d+)_c\d+")
# Cutting tools add a counter, as in match_clip3 and match-Scene-003, or the times, as in match_10s-20s.
_CLIP = "(?:sub)?clip|part|seg|segment|chunk"
_COUNTER = rf"(?:{_CLIP}|pt|scene|cut|chapter|window)[-_ ]?\d+(?: ?of ?\d+)?"
_CUT_NAMES = [
    re.compile(rf"(.+?){ending}")
    for ending in (
        r"(?:-\d\d\.\d\d\.\d\d\.\d{3}){2}(?:-.*)?",
        r"[-_ ][\d.]+s[-_ ][\d.]+s",
        rf"(?:[-_ .]|(?<=\d)){_COUNTER}",
        rf" ?\({_COUNTER}\)",
        rf"[-_ .](?:{_CLIP})[-_ ]?\d+[-_ .].+",  # with a label or a codec after it
    )
]
_TIMED_CLIP = re.compile(r"(.+)[-_ .](\d{6})_(\d{6})")
_LONGEST_TIMED_CLIP = 10_000  # tells a start and an end from a date and a time of day
# The names that cameras give to the files of one recording, and what those have in common.
_CAMERA_FILES = {
    re.compile(rf"(?<![a-z\d]){name}(?!\d)"): recording
    for name, recording in {
        r"(g[hxs])\d\d(\d{4})": "{0}__{1}",  # GoPro: GX021234 is chapter 2 of recording 1234
        r"(?:gopr|gp\d\d)(\d{4})": "gopr{0}",  # up to HERO5: GOPR1234, then GP011234
        r"(g[hx][a-z]{2})\d{4}": "{0}____",  # a loop: GHAA0001, then GHAA0002
        r"(dji_\d{4})_\d{3}": "{0}",
        r"(vid_\d{8}_\d{6})_[01]0_\d{3}": "{0}",  # Insta360 writes a file for each lens
    }.items()
}
_GENERAL_WORDS = re.compile(
    r"(video|vid|clip|movie|film|footage|recording|sample|example|data|dataset|file|output|out|raw|my|new)s?"
    r"|train|training|val|valid|validation|test|testing|(class|label|action|activity|gesture)\d*"
)
_NEARLY_ALL = 0.9
_MOST_CLIPS_UNDER_A_WORD = 20
_FEWEST_CLIP_FOLDERS = 5


class Mark(NamedTuple):
    """Videos that share one belong together. `text` is the group value, or the name of the recording."""

    kind: Literal["group", "name"]
    text: str


def recording_marks(videos: Sequence[Video]) -> list[tuple[Mark, ...]]:
    """Each video's marks, as far as they are sure enough to count it as a leak.

    Args:
        videos: All of a dataset, since a name means more or less by the names around it.
    """
    named = named_recordings(videos)
    doubtful = _doubtful(videos, named) | dataset_names(videos, named)
    marks: list[tuple[Mark, ...]] = []
    for video, recording in zip(videos, named, strict=True):
        if video.group is not None:  # the user's word outranks a guess
            marks.append((Mark("group", video.group),))
        elif recording and recording not in doubtful:
            marks.append((Mark("name", recording),))
        else:
            marks.append(())
    return marks


def named_recordings(videos: Sequence[Video]) -> list[str | None]:
    """The recording that each video's name suggests that it was cut from."""
    stems = [_stem(video) for video in videos]
    certain = [_certain_recording(stem) for stem in stems]
    prefixes = [None if recording else _prefix(stem) for stem, recording in zip(stems, certain, strict=True)]
    prefixes = [prefix or folder for prefix, folder in zip(prefixes, _clip_folders(videos, stems), strict=True)]
    specific = _specific_prefixes(videos, prefixes)
    guessed = [prefix if prefix in specific else None for prefix in prefixes]
    named = [recording or prefix for recording, prefix in zip(certain, guessed, strict=True)]
    recordings = set(named)
    # The uncut recording may lie among its clips.
    return [recording or (stem if stem in recordings else None) for recording, stem in zip(named, stems, strict=True)]


def dataset_names(videos: Sequence[Video], named: Sequence[str | None] | None = None) -> set[str]:
    """The names that, but for their class, nearly all videos share: ``study1``, or ``jump_v2`` and ``run_v2``.

    Such a name is either the dataset's, or that of the one recording that it was cut from.
    """
    by_rest = defaultdict(list)
    labelled = 0
    for video, name in zip(videos, named or named_recordings(videos), strict=True):
        labelled += video.split != UNLABELLED
        if name and video.split != UNLABELLED and not _certain_recording(_stem(video)):
            by_rest[frozenset(_words(name)) - set(_words(" ".join(video.labels)))].append(name)
    names = max(by_rest.values(), key=len, default=[])
    return set(names) if len(names) > _MOST_CLIPS_UNDER_A_WORD and len(names) >= _NEARLY_ALL * labelled else set()


def _stem(video: Video) -> str:
    name = without_span(video.name).rpartition("/")[2].casefold()
    return re.sub(r"\.(?!(?:clip|part|seg|cut)\d)\d?[a-z][a-z\d]{0,4}$", "", name)


def _certain_recording(stem: str) -> str | None:
    """For the names whose form leaves no doubt."""
    if match := _UCF_CLIP.fullmatch(stem):
        return match[1]
    for pattern, recording in _CAMERA_FILES.items():
        if match := pattern.search(stem):
            return recording.format(*match.groups())
    return None


def _prefix(stem: str) -> str | None:
    for pattern in _CUT_NAMES:
        if match := pattern.fullmatch(stem):
            return match[1]
    match = _TIMED_CLIP.fullmatch(stem)
    return match[1] if match and 0 < int(match[3]) - int(match[2]) <= _LONGEST_TIMED_CLIP else None


def _clip_folders(videos: Sequence[Video], stems: Sequence[str]) -> list[str | None]:
    """The recording of ``match7/clip3.mp4``. A few such folders are more likely cameras or days."""
    parents = (video.name.rpartition("/")[0].rpartition("/")[2].casefold() for video in videos)
    folders = [
        parent if _has_number(parent) and re.fullmatch(_COUNTER, stem) else None
        for parent, stem in zip(parents, stems, strict=True)
    ]
    return folders if len(set(folders) - {None}) >= _FEWEST_CLIP_FOLDERS else [None] * len(videos)


def _specific_prefixes(videos: Sequence[Video], prefixes: Sequence[str | None]) -> set[str]:
    """Those that name a recording, and not a class, the dataset, or videos as such."""
    class_sizes: Counter[tuple[str, ...]] = Counter()
    counts: Counter[str] = Counter()
    classes_of: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for video, prefix in zip(videos, prefixes, strict=True):
        if video.split != UNLABELLED:
            class_sizes[video.labels] += 1
            if prefix:
                counts[prefix] += 1
                classes_of[prefix].add(video.labels)
    specific = {prefix for prefix, classes in classes_of.items() if not _is_general(prefix, classes)}

    # If every class has one word for all its clips, that is how the dataset names its files.
    # A number, as in match77, still tells one recording, unless the user has said what the groups are.
    has_groups = any(video.group is not None for video in videos)
    class_wide = {
        prefix
        for prefix, classes in classes_of.items()
        if counts[prefix] >= _NEARLY_ALL * sum(class_sizes[labels] for labels in classes)
        and (has_groups or not _has_number(prefix))
    }
    if sum(counts[prefix] for prefix in class_wide) >= _NEARLY_ALL * class_sizes.total():
        return specific - class_wide
    return specific


def _is_general(prefix: str, classes: set[tuple[str, ...]]) -> bool:
    """Whether it has only words such as ``video``, and the name of its videos' class."""
    shared_labels = set.intersection(*map(set, classes))
    class_words = [word for label in shared_labels for word in (*_words(label), "".join(_words(label)))]
    roots = set(map(_root, class_words))
    return all(_GENERAL_WORDS.fullmatch(word) or _root(word) in roots for word in _words(prefix))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _root(word: str) -> str:
    """What ``run``, ``runs`` and ``running`` have in common."""
    return re.sub(r"([a-z])\1$", r"\1", re.sub("(ing|es|s|e)$", "", word))


def _has_number(text: str) -> bool:
    return any(map(str.isdigit, text))


def _doubtful(videos: Sequence[Video], named: Sequence[str | None]) -> set[str]:
    """The names that may each stand for several recordings."""
    doubtful = set()
    first_file: dict[tuple[str, tuple[str, ...]], Video] = {}
    for video, recording in zip(videos, named, strict=True):
        if recording is None:
            continue
        # Two files of one name show that the count starts again: on another camera, or in another folder.
        # Clips are often counted within their class, which a camera knows nothing of.
        stem = _stem(video)
        first = first_file.setdefault((stem, video.labels if _prefix(stem) else ()), video)
        if first.source_file != video.source_file:
            doubtful.add(recording)
    # A mere word over much of the dataset, as in indoor_clip7, is more likely a setting.
    most = max(_MOST_CLIPS_UNDER_A_WORD, len(videos) / 4)
    return doubtful | {name for name, count in Counter(named).items() if name and count > most and name.isalpha()}
