import gc
import os
from functools import cache

import huggingface_hub.constants
import pytest
import torch
from hypothesis import settings

from arnet.data.synthetic import write_task
from tests.support.helpers import REPOSITORY, fit_arguments, ok, pack_flags, run

# The tests compare results bit for bit, which holds on a CPU.
os.environ.setdefault("GPUS_FOR_TESTS", os.environ.get("CUDA_VISIBLE_DEVICES", "all"))  # pytest's workers inherit it
os.environ["CUDA_VISIBLE_DEVICES"] = ""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all of the imported libraries


def pytest_unconfigure():
    gc.unfreeze()


@pytest.fixture(scope="session", autouse=True)
def logged_out_of_wandb(tmp_path_factory):
    home = tmp_path_factory.mktemp("wandb-home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("WANDB_")]:
            patch.delenv(name)
        for name in ("NETRC", "WANDB_CONFIG_DIR", "WANDB_DATA_DIR", "WANDB_CACHE_DIR"):
            patch.setenv(name, str(home / name))
        yield


@pytest.fixture(scope="session", autouse=True)
def with_a_scratch_cache_of_descriptors(tmp_path_factory):
    """Downloaded weights stay where they are."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", huggingface_hub.constants.HF_HOME)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def seeded():
    """A test draws the same numbers whichever tests ran before it."""
    torch.manual_seed(0)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """Real public videos and reference figures, which the repository does not hold."""
    folder = REPOSITORY.parent / "shared"
    if not (folder / "data").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{folder} is missing")
    return folder


@pytest.fixture(scope="session")
def toy_videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy") / "videos"
    write_task("slide", folder, {"train": 37, "val": 7, "test": 11})
    return folder


@pytest.fixture(scope="session")
def toy(toy_videos):
    ok(run("pack", toy_videos, toy_videos.with_name("data")))
    return toy_videos.with_name("data")


@pytest.fixture(scope="session")
def toy_for(toy, toy_videos):
    """The toy videos, packed as a method needs them."""

    @cache
    def packed(*flags):
        ok(run("pack", toy_videos, folder := toy.with_name("data" + "".join(flags)), *flags))
        return folder

    return lambda method: packed(*flags) if (flags := pack_flags(method)) else toy


@pytest.fixture(scope="session")
def trained(toy):
    """The folder of a finished run, logged to W&B."""
    ok(run(*fit_arguments(toy, toy.with_name("run"), epochs=3)))
    return toy.with_name("run")
