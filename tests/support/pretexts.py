"""Training a pretext task, with and without its control, and judging it on held-out videos."""

from functools import cache

from tests.support.helpers import NO_WANDB, last, ok, run, score

STANDARD_ERRORS = 3
_ROUNDING = 1e-4  # a control can equal its baseline on every video, which leaves no standard error


@cache
def _packed(source, out):
    ok(run("pack", source, out, "--format", "ucf101", "--annotations", source / "ucfTrainTestlist", "--short_side", 64))
    return out


def small_ucf9(shared, tmp_path_factory):
    """Split 1 at a short side of 64, packed once for all tests."""
    return _packed(shared / "data" / "ucf9", tmp_path_factory.getbasetemp() / "ucf9-64")


def held_out(method, data, folder, *flags, control=False, protocol="4x1"):
    """Train at `tiny`, print the last checkpoint's figures on the test videos, and give them."""
    task = ("--method", method, "--scale", "tiny", "--model.objective.control", str(control).lower())
    ok(run("fit", *task, "--data.root", data, "--run_dir", folder, *NO_WANDB, *flags))
    report = score(last(folder), folder / "test", "--protocol", protocol)
    print(method, report["pretext"], report["videos"])
    return report["pretext"]


def beats_baseline(figures):
    return figures["gain"] > max(STANDARD_ERRORS * figures["standard_error"], _ROUNDING * abs(figures["baseline"]))


def assert_learns_only_from_its_signal(method, data, folder, *flags, protocol="4x1"):
    """It beats its baseline by three standard errors, and under its control it does not."""
    task, control = (
        held_out(method, data, folder / name, *flags, control=name == "control", protocol=protocol)
        for name in ("task", "control")
    )
    assert beats_baseline(task), task
    assert not beats_baseline(control), control
