"""AssembleNet: the graph as a backbone, and its evolution."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch
from torch import nn

import arnet
from arnet.cluster import evolution as searching
from arnet.models.backbones import AssembleNet
from arnet.models.backbones.assemblenet import DilatedInTime, WeightedSum
from arnet.models.backbones.assembly_graph import Node, check_graph
from arnet.models.evolution import mutate, random_graph, tournament
from tests.support.helpers import NO_WANDB, column, fit_arguments, last, ok, read_json, refused, run

PARENT = [
    Node(0, 64, 2, "rgb"),
    Node(0, 64, reads="flow"),
    Node(1, 64, inputs=(0, 1), strengths=(0.9, 0.2)),
    Node(1, 64, 4, inputs=(0, 1), strengths=(0.3, 0.6)),
    Node(2, 256, inputs=(0, 2, 3), strengths=(0.1, 0.8, 0.7)),
    Node(3, 512, 8, inputs=(4,)),
    Node(4, 512, inputs=(2, 5), strengths=(0.4, 0.95)),
]
STRONG = {(0, 2), (1, 3), (2, 4), (3, 4), (4, 5), (5, 6)}


def edges(graph):
    return {(source, place) for place, node in enumerate(graph) for source in node.inputs}


def level_channels(graph):
    return [sum(node.channels for node in graph if node.level == level) for level in range(5)]


def test_a_child_keeps_the_strong_edges_and_draws_as_many_as_it_drops():
    children = [edges(mutate(PARENT, Random(seed), node_changes=0)) for seed in range(300)]
    assert all(child & edges(PARENT) == STRONG for child in children)
    assert sum(map(len, children)) / 300 == pytest.approx(len(edges(PARENT)), abs=0.3)
    assert len(set().union(*children) - edges(PARENT)) == 19 - 10  # every other edge that leads upwards


def test_generations_of_mutations_give_sound_graphs_of_one_budget():
    sizes, dilations = set(), set()
    for seed in range(20):
        graph = random_graph(rng := Random(seed))
        for _ in range(10):
            check_graph(graph)
            assert all(graph[a].level < graph[b].level for a, b in edges(graph))
            assert level_channels(graph) == level_channels(PARENT)
            trained = [replace(node, strengths=tuple(rng.random() for _ in node.inputs)) for node in graph]
            graph = mutate(trained, rng)
            sizes.add(len(graph) - len(trained))
            dilations.update(node.dilation for node in graph)
    assert {-1, 0, 1} <= sizes and dilations == {1, 2, 4, 8}


@pytest.mark.parametrize("seed", range(3))
def test_a_child_runs_and_its_edges_learn(seed):
    torch.manual_seed(seed)
    network = AssembleNet(5, mutate(PARENT, Random(seed), node_changes=4), 26, 8)
    features = network(torch.randn(2, 5, 3, 36, 36))
    assert features.shape == (2, network.channels, 3, 2, 2)
    (features * torch.randn_like(features)).sum().backward()
    learned = [each.edges for each in network.sums.values() if each.edges is not None]
    assert learned and all(each.grad.all() for each in learned)


def test_a_node_reads_the_sum_of_its_pooled_inputs_by_their_weights():
    joined = WeightedSum([1, 1], [2, 1], Node(2, 1, inputs=(0, 1), strengths=(0.25, 0.5)))
    large, small = torch.tensor([1.0, 8, 2, 3]).view(1, 1, 1, 2, 2), torch.full((1, 1, 1, 1, 1), 10.0)
    assert joined(large, small).item() == pytest.approx(0.25 * 8 + 0.5 * 10)


@pytest.mark.parametrize(("dilation", "frames"), [(1, 4), (2, 7), (4, 8), (8, 3)])
def test_a_dilated_convolution_is_pytorchs(dilation, frames):
    layer, clip = DilatedInTime(2, 3, 3, dilation), torch.randn(2, 2, frames, 3, 4)
    plain = nn.functional.conv3d(clip, layer.weight, padding=(dilation, 0, 0), dilation=(dilation, 1, 1))
    torch.testing.assert_close(layer(clip), plain)


def test_a_tournament_is_won_by_the_fittest_entrant_among_the_survivors():
    fitness = [0.1, 0.5, 0.3, 0.9, 0.2]
    wins = Counter(tournament(fitness, 3, 2, Random(seed)) for seed in range(300))
    assert set(wins) == {1, 3} and wins[3] == pytest.approx(200, abs=30)


@pytest.mark.parametrize(
    ("place", "change", "need"),
    [
        (3, {"inputs": (0, 2)}, "lower levels"),
        (4, {"strengths": (0.5,)}, "a strength"),
        (6, {"inputs": (2, 4)}, "reads it"),
    ],
)
def test_a_graph_that_cannot_work_is_refused(place, change, need):
    with pytest.raises(ValueError, match=need):
        check_graph([*PARENT[:place], replace(PARENT[place], **change), *PARENT[place + 1 :]])


@pytest.mark.proof
def test_a_search_resumes_and_its_best_graph_trains(toy, toy_videos, tmp_path, monkeypatch):
    def search(out, rounds, *flags, data=toy):
        brief = ("--scale", "tiny", "--data.size", 32, "--data.frames", 4, "--trainer.max_epochs", 1)
        return run("evolve", "--out", out, "--population", 2, "--rounds", rounds, "--data.root", data, *brief, *flags)

    result = json.loads(ok(search("whole", 2, "--json")).out)
    record = read_json(tmp_path / "whole" / "search.json")["candidates"]
    assert [each["parent"] is None for each in record] == [True, True, False, False]
    for number, each in enumerate(record):
        (_, top1), *_ = column(folder := tmp_path / "whole" / f"{number:04d}", "val/top1")
        assert each["fitness"] % 1 == pytest.approx(top1 % 1) and not (folder / "checkpoints").exists()
        assert len({share for node in each["graph"] for share in node.get("strengths", ())}) > 3
    assert record[result["best"]]["fitness"] == max(each["fitness"] for each in record)

    ok(search("parts", 0))
    with monkeypatch.context() as patch:  # it dies between a candidate's run and its record
        patch.setattr(
            searching, "Candidate", lambda *row, real=searching.Candidate: real(*row) if row[2] is None else exit(1)
        )
        assert search("parts", 2).status
    assert "Candidate 1" not in ok(search("parts", 2)).err
    assert read_json(tmp_path / "parts" / "search.json")["candidates"] == record

    refused(search("parts", 3, "--optimizer.lr", 0.1), "other settings")
    refused(search(toy_videos, 1), "holds other files")
    refused(search("new", 1, "--method", "tsn"), "AssembleNet backbone")
    ok(run("pack", toy_videos / "train", "no-val", "--into", "train"))
    refused(search("new", 1, data="no-val"), "val split")
    assert not Path("new").exists()

    ok(run(*fit_arguments(toy, "run", "--config", result["config"], *NO_WANDB, method="assemblenet")))
    graph = arnet.load(last(tmp_path / "run")).network.backbone.graph
    assert [list(node.inputs) for node in graph] == [node.get("inputs", []) for node in record[result["best"]]["graph"]]
