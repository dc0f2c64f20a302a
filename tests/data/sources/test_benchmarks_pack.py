"""Every benchmark through ``arnet pack``, with tiny videos."""

from pathlib import Path

import av
import pytest

from arnet.data.store.dataset import Split
from tests.data.sources.test_benchmarks import KINETICS, MINIATURES, A, write
from tests.support.helpers import noise_video, ok, read_json, run

FRAMES = 12


def footage(path, seed):
    """A video, or a folder of its frames if the path ends in a slash."""
    if not path.endswith("/"):
        noise_video(Path(path), seed, FRAMES)
        return
    Path(path).mkdir(parents=True)
    with av.open(noise_video(Path("frames.mp4"), seed, FRAMES)) as container:
        for number, frame in enumerate(container.decode(video=0), 1):
            frame.to_image().save(f"{path}{number:05d}.jpg")


def stored(data):
    splits = [Split(data, name) for name in read_json(data / "dataset.json")["splits"]]
    return [(split.name, split[position]) for split in splits for position in range(len(split))]


@pytest.mark.parametrize("name", MINIATURES)
def test_the_official_download_packs(name):
    case = MINIATURES[name]
    for seed, video in enumerate(sorted({video for video, *_ in case.samples.values()})):
        footage(f"videos/{video}", seed)
    flags = ("--annotations", write("lists", case.files)) if case.files else ("--format", name)
    ok(run("pack", "videos", "data", *flags))
    description = read_json(Path("data/dataset.json"))
    assert [description[key] for key in ("benchmark", "classes", "multi_label")] == [
        name,
        case.classes,
        case.multi_label,
    ]
    assert {
        sample.name: (split, set(sample.labels), sample.facts.frames) for split, sample in stored(Path("data"))
    } == {
        sample: (split, set(labels), case.frames.get(sample, FRAMES))
        for sample, (_, split, *labels) in case.samples.items()
    }


def test_a_whole_youtube_video_is_cut_to_its_listed_times():
    noise_video(Path(f"videos/{A}.mp4"), frames=80, fps=2)
    lists = write("lists", {"kinetics-400_val.csv": f"{KINETICS}yoyo,{A},20,30,val\n"})
    ok(run("pack", "videos", "data", "--annotations", lists))
    ((_, sample),) = stored(Path("data"))
    assert (sample.facts.frames, sample.facts.span) == (20, [20, 29.5])


def test_real_kth_videos_give_their_listed_sequences(shared):
    rows = (shared / "data" / "annotations" / "kth" / "00sequences.txt").read_text().splitlines()
    lists = write("lists", {"00sequences.txt": next(row for row in rows if row.startswith("person07_running_d3"))})
    ok(run("pack", shared / "data" / "videos" / "kth", "data", "--annotations", lists))
    assert sorted((split, *sample.labels, sample.facts.frames) for split, sample in stored(Path("data"))) == [
        ("test", "running", frames) for frames in (40, 40, 42, 43)
    ]
