import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from arnet.models import cost
from arnet.models.flow_cost import tvl1_operations
from arnet.models.front_ends import FlowStack, TvL1, UnrolledTvL1
from arnet.models.inserts.representation_flow import FeatureFlow
from arnet.models.selectors.base import Selector
from tests.support.helpers import NO_WANDB, build, every_method, fit_arguments, last, ok, run, score


class Arithmetic(TorchDispatchMode):
    """Counts what really runs: one for each value that an element-wise operation or a sum writes."""

    count = 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result, name = operation(*args, **kwargs or {}), operation.overloadpacket.__name__
        if (torch.Tag.pointwise in operation.tags and name != "clone") or name == "sum":
            self.count += result.numel() * (3 if name == "hypot" else 1)
        return result


@pytest.mark.parametrize(
    "make",
    [lambda: FlowStack(TvL1(warps=2), fields=2), lambda: UnrolledTvL1(2, 30, 40), lambda: FeatureFlow(3, 30)],
    ids=["tvl1", "tvnet", "features"],
)
def test_a_solvers_count_is_near_the_arithmetic_that_it_runs(make):
    solver, clips = make(), torch.rand(1, 3, 3, 40, 33)
    with torch.no_grad(), Arithmetic() as seen:
        solver(clips)
    assert cost.view_cost(solver, clips).solved_flow == pytest.approx(seen.count, rel=0.15)


def test_stored_flow_costs_what_packings_solver_would():
    stack = FlowStack(TvL1(iterations=1), fields=2)
    pair = tvl1_operations(TvL1(interpolation="bicubic"), 32, 32)
    assert pair == (32**2 + 16**2 + 8**2) * 5 * (56 + 30 * 34)
    assert cost.view_cost(stack, torch.rand(1, 5, 6, 32, 32)) == (0, 0, 4 * pair)


def test_counting_leaves_a_shared_layer_its_weights():
    layer = torch.nn.Linear(3, 3)
    assert cost.view_cost(torch.nn.Sequential(layer, layer), torch.rand(1, 3)).network == 18
    assert not layer.weight.is_meta


def test_a_cost_that_cannot_be_counted_does_not_stop_a_test(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(cost, "view_cost", lambda *_: 1 / 0)
    report = score(last(trained), tmp_path / "out")
    assert report["cost"] is None and report["videos"]["evaluated"] == 11


@pytest.mark.proof
@every_method
def test_counting_from_shapes_agrees_with_a_real_pass_and_changes_nothing(method):
    module, data = build(method, "tiny", 4)
    network, (clips, extras) = module.network.eval(), data.example(1, data.test_protocol.frames, data.size)
    with torch.no_grad():
        before, counted = network(clips, **extras), cost.view_cost(network, clips, **extras)
        assert torch.equal(network(clips, **extras), before)
    if not isinstance(network, Selector):  # which is counted video by video
        assert counted.network == cost.multiply_adds(network, clips, **extras)
    if method in ("two-stream", "tvnet", "flow-of-flow", "conv-fusion"):
        assert counted.solved_flow > 0


@pytest.mark.proof
@pytest.mark.parametrize("flow", ["tvl1", "dis"])
def test_stored_flow_is_counted_or_marked_for_the_stream_that_reads_it(toy, toy_videos, trained, tmp_path, flow):
    ok(run("pack", toy_videos, "data", "--flow", flow))
    ok(run(*fit_arguments("data", "run", *NO_WANDB, "--data.fields", "flow", method="two-stream")))
    both, rgb, motion = (
        score(last(tmp_path / "run"), tmp_path / "results" / str(place), *flags)["cost"]
        for place, flags in enumerate([(), ("--stream", "rgb"), ("--stream", "flow")])
    )
    assert both["gmacs"] == pytest.approx(rgb["gmacs"] + motion["gmacs"])
    assert (rgb["flow_gmacs"], rgb["not_counted"]) == (0, [])
    ten_fields = 10 * tvl1_operations(TvL1(interpolation="bicubic"), 48, 48) / 1e9
    expected = (ten_fields, []) if flow == "tvl1" else (0, ["the stored DIS flow"])
    assert (motion["flow_gmacs"], motion["not_counted"]) == expected

    score(last(trained), tmp_path / "results" / "plain")  # the same videos, packed without flow
    assert "Table 2" not in ok(run("compare", "results")).out
    ok(run("fuse", "results/plain", "results/2"))


@pytest.mark.proof
def test_a_selector_costs_what_it_spent(toy, tmp_path):
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, method="liteeval", epochs=3)))
    report = score(last(tmp_path / "run"), tmp_path / "out")
    assert report["cost"]["gmacs"] == report["compute"]["mean_gmacs"] > 0
