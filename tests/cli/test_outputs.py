"""No command replaces a file that it did not write for the same job."""

import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from arnet.core.errors import ArnetError
from arnet.core.outputs import check_folder, check_replaceable, starts_like
from arnet.reports.replacing import check_results, fusion_folder
from arnet.reports.writing import REPORT_FILES
from tests.support.helpers import NO_WANDB, REPOSITORY, digests, last, noise_video, ok, read_json, refused, run

ONE_PROCESS = ("--data.num_workers", 0)
QUIET = (*NO_WANDB, *ONE_PROCESS)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


@pytest.fixture(scope="module")
def tested(trained, tmp_path_factory):
    out = tmp_path_factory.mktemp("tested") / "out"
    ok(run("test", "--ckpt_path", last(trained), "--out", out, "--report_clips", 0, *QUIET))
    return out


def test_only_an_earlier_output_or_an_empty_file_is_replaceable():
    def check(path):
        return check_replaceable(Path(path), starts_like(rb"ours"), "ours")

    assert [check("new"), check(write("empty", "")), check(write("earlier", "ours, cut sho"))] == [False, False, True]
    Path("folder").mkdir()
    Path("link").symlink_to("unmounted")
    for path in (write("theirs", "not ours"), "folder", "link"):
        with pytest.raises(ArnetError, match=f"{path} exists, and is not ours"):
            check(path)
    with pytest.raises(ArnetError, match=r"lies under the file .*theirs"):
        check_folder(Path("theirs/results"))


THEIRS = {
    "report.json": '{"metrics": {"top1": 0.7}}',
    "report.html": "<!doctype html><title>My report</title>",
    "predictions.csv": "video,label,predicted,score,checked by\r\n",
    "per_class.csv": "class,accuracy\r\n",
    "scores.npz": "mine",
}


@pytest.mark.parametrize("name", THEIRS)
def test_a_file_of_the_users_is_refused_even_among_earlier_results(tested, name):
    shutil.copytree(tested, "out")
    check_results(Path("out"), "test", list(THEIRS), {})
    write(f"out/{name}", THEIRS[name])
    with pytest.raises(ArnetError, match=f"out/{name} exists"):
        check_results(Path("out"), "test", list(THEIRS), {})


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_results_of_every_release_can_be_written_again(number):
    with tarfile.open(REPOSITORY / "tests" / "released" / f"format-{number}.tar.xz") as archive:
        archive.extractall(filter="data")
    reports = list(Path().rglob("report.json"))
    assert reports
    for report in reports:
        check_results(report.parent, "test", [*REPORT_FILES, "report.html", "answers.csv", "detections.csv"], {})
        with pytest.raises(ArnetError, match="holds the results of `arnet test`"):
            check_results(report.parent, "validate", REPORT_FILES, {})


def test_a_named_folder_is_rewritten_by_its_command_alone_and_not_in_silence(trained, tested):
    shutil.copytree(tested, "out")
    flags = ("--ckpt_path", last(trained), "--out", "out", "--report_clips", 0, *QUIET)
    Path("out/predictions.csv").write_bytes(b"")
    assert "replaces" not in ok(run("test", *flags)).err
    assert "replaces the earlier results in out" in ok(run("test", *flags, "--protocol", "2x1")).err
    before = digests(Path("out"))
    refused(run("validate", *flags), "holds the results of `arnet test`")
    write("out/probe.csv", "my,own\n")
    refused(run("probe", *flags[:4]), "probe.csv exists")
    assert digests(Path("out")).items() > before.items()


def test_default_folders_are_one_for_each_job(trained, toy):
    for method in ("tsm", "tsn"):
        shutil.copytree(trained / "checkpoints", f"runs/{method}/seed0/checkpoints")
    shutil.copytree(toy, f"other/{toy.name}")
    first = ("--ckpt_path", "runs/tsm/seed0/checkpoints/last.ckpt")
    jobs = [first, first, ("--ckpt_path", "runs/tsn/seed0/checkpoints/last.ckpt")]
    jobs += [(*first, "--data.root", f"other/{toy.name}"), (*first, "--data.frames", 2)]
    for job in jobs:
        ok(run("test", *job, "--report_clips", 0, *QUIET))
    folders = sorted(str(report.parents[1]) for report in Path("results").rglob("report.json"))
    assert folders == ["results/tsm/seed0"] * 3 + ["results/tsn/seed0"]


def test_the_default_fusion_is_not_replaced_by_one_of_other_results(tested):
    write("results/fused/report.json", json.dumps(read_json(tested / "report.json") | {"fusion": {"results": "ab"}}))
    assert fusion_folder(None, ["b", "./a"]) == fusion_folder("results/fused", ["a", "c"]) == Path("results/fused")
    with pytest.raises(ArnetError, match="a fusion of other results"):
        fusion_folder(None, ["a", "c"])


def test_compare_rewrites_its_own_files_alone(tested):
    command = ("compare", tested, "--out", "out", "--wandb.mode", "disabled")
    ok(run(*command))
    assert "replaces the earlier comparison" in ok(run(*command)).err
    files = list(Path("out").iterdir())
    assert len(files) == 5
    for path in files:
        ours = path.read_bytes()
        if path.suffix == ".png":
            Figure().savefig(path)
        else:
            path.write_text("### My comparison\n")
        refused(run(*command), f"{path} exists")
        path.write_bytes(ours)


@pytest.mark.parametrize("name", ["sheet.png", "sheet.jpg"])
def test_preview_replaces_no_other_picture(toy, name):
    command = ("preview", toy, "--scale", "tiny", "--clips", 2, "--out", name)
    ok(run(*command))
    ok(run(*command))
    with Image.open(name) as sheet:
        size = sheet.size
    noise = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3), np.uint8)
    for picture in (Image.new("RGB", size, "white"), Image.fromarray(noise)):
        picture.save(name)
        refused(run(*command), f"{name} exists")


@pytest.mark.parametrize("name", ["model.onnx", "model.onnx.data", "model.pt2"])
def test_export_replaces_no_other_model(trained, name):
    write(name, "mine")
    refused(run("export", "--ckpt_path", last(trained), "--out", name.removesuffix(".data")), f"{name} exists")
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_extract_replaces_no_other_array(trained):
    command = ("extract", "--ckpt_path", last(trained), noise_video(Path("clip.mp4")), "--out", ".")
    ok(run(*command))
    assert "replaces" not in ok(run(*command)).err
    assert "replaces another checkpoint's or setting's features of 1 videos" in ok(run(*command, "--rate", 2)).err
    np.savez("clip.npz", features=np.zeros(3))
    refused(run(*command), "clip.npz exists")


def test_hashtags_repeats_itself_but_replaces_no_other_manifest():
    write("tags.csv", "path,hashtags\na.mp4,#catchfish\n")
    command = ("hashtags", "tags.csv", write("names.txt", "catch fish\n"), "manifest.csv")
    ok(run(*command))
    ok(run(*command))
    Path("manifest.csv").write_bytes(b"path,label\r\na.mp4,swim\r\n")
    refused(run(*command), "manifest.csv exists")


def test_explain_replaces_only_a_map_and_by_default_only_that_of_the_same_video(trained):
    def explain(video, *flags):
        return run("explain", "--ckpt_path", last(trained), video, *flags)

    first, second = (noise_video(Path(folder, "clip.mp4"), fps=12) for folder in ("first", "second"))
    refused(explain(first, "--out", second), f"{second} exists")
    ok(explain(first))
    ok(explain(first, "--label", "moving left"))
    refused(explain(second), "the map of another video")
    assert "replaces clip.gradcam.mp4" in ok(explain(second, "--out", "clip.gradcam.mp4")).err


def test_a_test_of_the_validation_split_can_be_repeated(trained):
    flags = ("--ckpt_path", last(trained), "--out", "out", "--report_clips", 0, *QUIET)
    for _ in range(2):
        ok(run("test", *flags, "--data.test_split", "val"))
    refused(run("validate", *flags), "holds the results of `arnet test`")


@pytest.mark.parametrize("name", ["videos/train/mine/0001.mp4", "results/mine/report.json", "run/notes.txt"])
def test_the_demo_deletes_nothing_that_was_added_to_its_folder(name):
    write("arnet-demo/.arnet-demo", "")
    mine = write(f"arnet-demo/{name}", "mine")
    refused(run("demo"), f"{mine} exists, and is not the demo's")
    assert mine.exists()


@pytest.mark.parametrize(
    ("kind", "data", "name"), [("detection", "ava-data", "detections.csv"), ("pretext", "data", "answers.csv")]
)
def test_the_tables_of_other_kinds_of_test_are_rewritten_unless_they_are_the_users(kind, data, name, monkeypatch):
    with tarfile.open(REPOSITORY / "tests" / "released" / "format-4.tar.xz") as archive:
        archive.extractall(filter="data")
    monkeypatch.chdir("format-4")
    command = ("test", "--ckpt_path", last(Path("runs", kind)), "--data.root", data, "--report_clips", 0, *QUIET)
    ok(run(*command, "--out", "out"))
    table = Path("out", name).read_bytes()
    assert "replaces" not in ok(run(*command, "--out", "out")).err
    assert Path("out", name).read_bytes() == table
    # Another detector writes the same layout.
    theirs = write(f"theirs/{name}", table.decode() if kind == "detection" else "video,answer\r\n")
    refused(run(*command, "--out", "theirs"), f"{theirs} exists")
