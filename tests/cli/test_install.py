"""arnet works when it is installed outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import Distribution

import pytest

from arnet.core.machine import limit_spinning
from tests.support.helpers import REPOSITORY, ok, read_json, refused, run, spawn


def demo_from(package, folder, runs):
    """Install only arnet, in front of this environment's dependencies, and run its demo."""
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder / "site", package], check=True
    )
    environment = os.environ | {"PYTHONPATH": str(folder / "site"), "HF_HUB_OFFLINE": "1"}
    where = "from arnet.core.experiments import ROOT; print(ROOT)"
    found = subprocess.check_output([sys.executable, "-c", where], env=environment, text=True)
    assert found.strip() == str(folder / "site" / "arnet" / "experiments")
    for _ in range(runs):
        printed = subprocess.check_output([folder / "site" / "bin" / "arnet", "demo"], env=environment, text=True)
        assert printed.splitlines()[-2].endswith("moving left")
        assert read_json(folder / "arnet-demo" / "results" / "report.json")["metrics"]["top1"] >= 0.9


def test_the_demo_runs_from_a_wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", tmp_path / "dist", REPOSITORY], check=True)
    demo_from(next(tmp_path.glob("dist/*.whl")), tmp_path, runs=1)
    # The arnet on PyPI is another project, so no extra may ask for it.
    requirements = Distribution.at(next(tmp_path.glob("site/arnet-*.dist-info"))).requires
    assert not [each for each in requirements if each.startswith("arnet")]
    assert any(each.startswith("onnxruntime") and each.endswith("extra == 'all'") for each in requirements)


@pytest.mark.proof
@pytest.mark.skipif(not shutil.which("git") or not (REPOSITORY / ".git").exists(), reason="not a git checkout")
def test_the_demo_runs_twice_from_a_git_url(tmp_path):
    demo_from(f"git+{REPOSITORY.as_uri()}", tmp_path, runs=2)


WITHOUT_UNIX = """
import importlib, os, pkgutil, signal, sys
import arnet, lightning  # a library asks for the platform's name, which is still this one's
del signal.SIGUSR1, signal.SIGHUP, signal.SIGKILL
vars(os).pop("sched_getaffinity", None)
for module in pkgutil.walk_packages(arnet.__path__, "arnet."):
    importlib.import_module(module.name)
assert "arnet.cluster.sweep_local" in sys.modules
"""


def test_every_module_imports_without_the_signals_that_windows_lacks():
    subprocess.run([sys.executable, "-c", WITHOUT_UNIX], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="asks GNU OpenMP")
def test_a_command_starts_openmp_with_a_short_spin_and_ends_quietly():
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    said = ok(spawn("fit", "--help", env=environment | {"OMP_DISPLAY_ENV": "verbose"})).err
    assert "GOMP_SPINCOUNT = '3000'" in said
    assert said.rstrip().endswith("OPENMP DISPLAY ENVIRONMENT END")


def test_a_users_choice_of_openmps_waiting_stands(monkeypatch):
    monkeypatch.setattr(os, "environ", {"OMP_WAIT_POLICY": "active"})
    limit_spinning()
    assert os.environ == {"OMP_WAIT_POLICY": "active"}


def test_the_demo_leaves_a_users_folder_alone(tmp_path):
    (tmp_path / "arnet-demo" / "videos").mkdir(parents=True)
    refused(run("demo"), "not the demo's")
    assert (tmp_path / "arnet-demo" / "videos").exists()


def test_the_cuda_image_has_the_c_compiler_that_triton_needs():
    _, cuda_stage = (REPOSITORY / "docker/Dockerfile").read_text().split("AS cuda")
    installed = re.search(r"apt-get install ([^&]+)", cuda_stage)[1].split()
    assert {"gcc", "libc6-dev"} <= set(installed)
