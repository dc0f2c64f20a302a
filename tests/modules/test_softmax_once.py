"""Upstream networks often end in a softmax. A second one would leave a sure class of 400 at under 1%."""

import json

import pytest
import torch
from pytorchvideo.models import hub

from tests.support.helpers import NO_WANDB, noise_video, ok, refused, run

OWN_NETWORK = """
import torch
from pytorchvideo.models.x3d import create_x3d

from arnet.core.labels import LabelSpace
from arnet.models import Network


class X3d(Network):
    def __init__(self, labels: LabelSpace, softmax: bool = True):
        super().__init__(labels)
        sizes = dict(input_clip_length=8, input_crop_size=48, width_factor=0.5, depth_factor=0.2, head_dim_out=16)
        activation = torch.nn.Softmax if softmax else None
        self.x3d = create_x3d(model_num_class=len(labels), head_activation=activation, **sizes)

    def forward(self, clips):
        return self.x3d(clips)
"""


def test_a_published_file_whose_head_had_a_softmax_gives_a_sure_class_its_own_score(tmp_path):
    peer = hub.slow_r50(head_activation=torch.nn.Softmax)
    weights = peer.state_dict()
    weights["blocks.5.proj.weight"].zero_()
    weights["blocks.5.proj.bias"].copy_(9.0 * (torch.arange(400) == 7))
    torch.save({"model_state": weights}, "slow.pyth")
    with torch.no_grad():
        expected = float(peer.blocks[5].eval()(torch.rand(1, 2048, 8, 7, 7)).max())
    flags = ("--protocol", "2x3", "--data.size", 32, "--data.frames", 2, "--json")
    printed = ok(run("predict", "--ckpt_path", "slow.pyth", noise_video(tmp_path / "a.mp4"), *flags)).out
    score = json.loads(printed)[0]["predictions"][0]["score"]
    assert score == pytest.approx(expected, rel=400 * torch.finfo().eps) and score > 0.9  # a sum of 400 in fp32


def test_x3d_as_a_users_own_network_trains_only_without_its_softmax(toy, tmp_path, monkeypatch):
    (tmp_path / "upstream.py").write_text(OWN_NETWORK)
    (tmp_path / "x3d.yaml").write_text("model.network: {class_path: upstream.X3d}")
    monkeypatch.syspath_prepend(tmp_path)
    flags = ("--method", "r3d", "--scale", "tiny", "--config", "x3d.yaml", "--data.root", toy, *NO_WANDB)
    fit = ("fit", *flags, "--trainer.max_steps", 1, "--trainer.precision", "32-true")
    refused(run(*fit, "--run_dir", "twice"), "X3d gives probabilities")
    ok(run(*fit, "--run_dir", "once", "--model.network.softmax", "false"))
