"""The recurrent and pooling heads have their papers' mechanisms, and their trunks take the published weights."""

import os

import numpy as np
import pytest
import timm
import torch
import torchvision
from sklearn.svm import LinearSVC
from torch import nn
from torch.nn.functional import cross_entropy, normalize

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.models.backbones import TimmFrames
from arnet.models.backbones.alexnet import AlexNet
from arnet.models.heads.lsta import CategoryMaps, Lsta
from arnet.models.heads.svm_pooling import SvmPooling
from arnet.models.heads.vlad import ActionVlad, k_means
from tests.support.faults import WITH_SIGNALS
from tests.support.helpers import NO_WANDB, build, clips_for, fit_arguments, last, ok, run, spawn, weights

LABELS = torch.tensor([0, 3])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def at_paper_scale(method, flags=(), variant=None):
    with torch.device("meta"):
        module, data = build(method, "paper", 101, flags, variant)
    module.freeze_for_training()
    return module.network, data


def trainable(network):
    return [name for name, parameter in network.named_parameters() if parameter.requires_grad]


def with_frame_changed(clips, time):
    changed = clips.clone()
    changed[:, :, time] = 0
    return changed


@pytest.mark.proof
@torch.no_grad()
def test_alexnet_gives_torchvisions_layers(tmp_path):
    peer, images = torchvision.models.alexnet().eval(), torch.randn(2, 3, 224, 224)
    torch.save(peer.state_dict(), tmp_path / "alexnet.pth")
    pooled = peer.features(images)
    connected = {name: peer.classifier[:end](pooled.flatten(1)) for name, end in [("fc6", 3), ("fc7", 6), ("fc8", 7)]}
    for until, expected in ({"conv5": peer.features[:12](images), "pool5": pooled} | connected).items():
        trunk = AlexNet(3, until, str(tmp_path / "alexnet.pth")).eval()
        trunk.load_starting_weights()
        assert trunk.channels == expected.shape[1]
        torch.testing.assert_close(trunk(images[:, :, None]).squeeze(), expected)


def test_alexnet_names_the_smallest_size():
    trunk = AlexNet(3, "pool5", width=0.125)
    assert trunk(torch.rand(1, 3, 2, 63, 63)).shape == (1, 32, 2, 1, 1)
    with pytest.raises(ArnetError, match=r"`data\.size` of at least 63"):
        trunk(torch.rand(1, 3, 2, 62, 62))


def test_a_timm_map_loads_weights_and_keeps_no_layer_behind_it(tmp_path):
    peer, images = timm.create_model("mobilenetv3_small_050").eval(), torch.randn(2, 3, 64, 64)
    torch.save(peer.state_dict(), tmp_path / "peer.pth")
    trunk = TimmFrames(3, "mobilenetv3_small_050", str(tmp_path / "peer.pth"), output="map").eval()
    trunk.load_starting_weights()
    maps = trunk(images[:, :, None])
    torch.testing.assert_close(maps[:, :, 0], peer.forward_features(images), atol=0, rtol=1e-4)
    maps.sum().backward()
    assert trunk.channels == maps.shape[1] and all(each.grad is not None for each in trunk.parameters())
    with pytest.raises(ValueError, match="convolutional"):
        TimmFrames(3, "test_vit", output="map")


@pytest.mark.parametrize(("method", "gains"), [("lrcn", [1] * 8), ("stacked-lstm", range(8))])
def test_an_lstm_looks_only_back_and_weighs_each_steps_loss_and_probabilities(method, gains):
    module, data = build(method, "tiny", classes=4)
    network, clips = module.network.eval(), clips_for(data)
    nn.init.normal_(network.head.classifier.weight)
    steps = network.step_logits(clips)
    change = (network.step_logits(with_frame_changed(clips, 4)) - steps).abs().amax((0, 2))
    assert not change[:4].any() and (change[4:] > 1e-4).all()

    shares = [gain / sum(gains) for gain in gains]
    mean = sum(share * steps[:, time].softmax(1) for time, share in enumerate(shares))
    torch.testing.assert_close(network(clips).softmax(1), mean)
    torch.testing.assert_close(network(clips[:, :, :1]).softmax(1), steps[:, 0].softmax(1))
    loss = module.objective(network, Batch(clips, LABELS, None))["loss"]
    torch.testing.assert_close(loss, sum(share * cross_entropy(steps[:, t], LABELS) for t, share in enumerate(shares)))
    loss.backward()
    assert network.backbone.conv1.weight.grad.any()


@pytest.mark.parametrize(
    ("method", "variant", "inputs_cells_layers"),
    [("lrcn", None, (4096, 256, 1)), ("lrcn", "flow", (4096, 1024, 1)), ("stacked-lstm", None, (1024, 512, 5))],
)
def test_an_lstm_has_its_papers_shape_and_trains_with_the_first_convolution(method, variant, inputs_cells_layers):
    network, _ = at_paper_scale(method, variant=variant)
    lstm = network.head.lstm
    assert (lstm.input_size, lstm.hidden_size, lstm.num_layers) == inputs_cells_layers
    assert next(network.backbone.parameters()).requires_grad


def test_conv_pooling_ignores_the_order_of_frames_but_not_of_positions():
    head = build("stacked-lstm", "tiny", classes=4, variant="conv-pooling")[0].network.head.eval()
    features = torch.zeros(1, 64, 3, 2, 2)
    features[:, :, 0, 0, 0], features[:, :, 1, 0, 0], features[:, :, 2, 1, 0] = 1, 5, 2
    assert head.pool(features)[0, 0].tolist() == [[5, 0], [2, 0]]
    assert torch.equal(head(features[:, :, [2, 0, 1]]), head(features))
    assert not torch.allclose(head(features.flip(4)), head(features), atol=1e-3)


def test_db_lstm_reads_every_sixth_frame_with_a_frozen_cnn_and_two_layers_each_way():
    network, data = at_paper_scale("db-lstm")
    assert np.diff(data.sampling.draw(100, 25.0, np.random.default_rng(0))).tolist() == [[6, 6, 6, 6]]
    assert network.backbone.channels == 1000 and not trainable(network.backbone)
    assert network.head.forwards.num_layers == network.head.backwards.num_layers == 2

    head, features = build("db-lstm", "tiny", classes=4)[0].network.head.eval(), torch.randn(1, 64, 5, 1, 1)
    for changed, step, moves in [(4, 0, [False, True]), (0, 4, [True, False])]:
        change = head.step_outputs(with_frame_changed(features, changed)) - head.step_outputs(features)
        assert [bool(direction.any()) for direction in change[0, step].chunk(2)] == moves


@torch.no_grad()
def test_lsta_attends_by_its_history_and_gates_by_its_output_bank():
    head, features = build("lsta", "tiny", classes=4)[0].network.head.eval(), 3 * torch.rand(2, 64, 4, 3, 3)
    steps = list(head.steps(features))
    for step in steps:
        torch.testing.assert_close(step.attention.sum((1, 2, 3)), torch.ones(2))
    torch.testing.assert_close(head(features), head.classifier(steps[-1].memory.mean((2, 3))))
    after_another_frame = list(head.steps(with_frame_changed(features, 2)))[3]
    assert not torch.allclose(after_another_frame.attention, steps[3].attention, atol=1e-4)

    head.output_bank.normal_()
    first = next(head.steps(features))
    assert torch.equal(first.memory, steps[0].memory)
    assert not torch.allclose(first.output_gate, steps[0].output_gate, atol=1e-3)
    with pytest.raises(ArnetError, match=r"`data\.frames`"):
        Lsta(64, 4, memory=8)(features[:, :, :1])


@torch.no_grad()
def test_lsta_starts_from_the_activation_map_of_the_image_models_top_class(tmp_path):
    peer = timm.create_model("test_resnet").eval()
    torch.save(peer.state_dict(), tmp_path / "peer.pth")
    maps = CategoryMaps(peer.num_features, 1000, str(tmp_path / "peer.pth"))
    maps.load_starting_weights()
    features = torch.randn(1, peer.num_features, 3, 2, 2)
    for time, frame in enumerate(features[0].unbind(1)):
        best = peer.forward_head(frame[None]).argmax()
        torch.testing.assert_close(maps(features)[0, 0, time], (peer.fc.weight[best, :, None, None] * frame).sum(0))


def test_two_stage_recipes_train_the_published_layers():
    first, second = (at_paper_scale("actionvlad", ("--recipe", name))[0] for name in ("hmdb51", "second-stage"))
    assert trainable(first) == ["head.classifier.weight", "head.classifier.bias"]
    conv5 = [f"model.features.{layer}.{part}" for layer in (24, 26, 28) for part in ("weight", "bias")]
    assert trainable(second.backbone) == conv5 and "head.centres" in trainable(second)
    assert second.forward_features(torch.empty(1, 3, 25, 224, 224, device="meta")).shape == (1, 512, 25, 14, 14)
    assert second.head.classifier.in_features == 64 * 512

    first, second = (at_paper_scale("lsta", ("--recipe", name))[0] for name in ("epic55", "second-stage"))
    later = set(trainable(second)) - set(trainable(first))
    assert not trainable(first.backbone)
    assert {".".join(name.split(".")[:2]) for name in later} == {"backbone.layer4", "head.category_maps"}


@torch.no_grad()
def test_actionvlad_is_hard_vlad_of_all_positions_in_any_order():
    head, features = ActionVlad(6, 2, centres=4, sharpness=1e5), torch.randn(1, 6, 3, 2, 4)
    head.set_centres(normalize(torch.randn(4, 6)))
    sums = torch.zeros(4, 6)
    for descriptor in normalize(features[0].flatten(1).T):
        nearest = (head.centres - descriptor).norm(dim=1).argmin()
        sums[nearest] += descriptor - head.centres[nearest]
    pooled = head.pool(features)
    assert pooled.shape == (1, 4 * 6) and float(pooled.norm()) == pytest.approx(1)
    torch.testing.assert_close(pooled, normalize(normalize(sums).view(1, -1)))
    torch.testing.assert_close(head.pool(features.flatten(2)[..., torch.randperm(24)].view_as(features)), pooled)


def test_k_means_finds_three_clumps_and_survives_too_few_points():
    clumps = torch.tensor([[0.0, 0.0], [5.0, 0.0], [9.0, 9.0]])
    centres = k_means(torch.cat([clumps - 0.1, clumps + 0.1]), 3)
    torch.testing.assert_close(centres[centres[:, 0].argsort()], clumps)
    assert {tuple(centre) for centre in k_means(clumps, 5).tolist()} == {(0, 0), (5, 0), (9, 9)}


def test_fit_starts_actionvlad_by_k_means_once_and_resumes_exactly(toy, tmp_path, monkeypatch):
    starts, start_from = [], ActionVlad.start_from

    def recording(head, descriptors):
        start_from(head, descriptors)
        starts.append((normalize(descriptors.float()), head.centres.detach().clone()))

    def fit(name, *flags):
        short = ("--data.frames", 2, "--trainer.limit_val_batches", 0, *WITH_SIGNALS, *NO_WANDB)
        return run(*fit_arguments(toy, name, *short, *flags, method="actionvlad"))

    monkeypatch.setattr(ActionVlad, "start_from", recording)
    ok(fit("unbroken"))
    ((descriptors, centres),) = starts
    nearest = torch.cdist(descriptors, centres).argmin(1)
    means = torch.stack([descriptors[nearest == number].mean(0) for number in range(len(centres))])
    torch.testing.assert_close(centres, means, atol=0.01, rtol=0)
    unbroken = weights(last(tmp_path / "unbroken"))
    steps = torch.load(last(tmp_path / "unbroken"), weights_only=True)["global_step"]
    assert unbroken["network.backbone.bn1.num_batches_tracked"] == steps

    with monkeypatch.context() as patch:
        patch.setenv("SIGNAL_AT", "SIGTERM 0 0")
        assert fit("run").status == 143
    assert "from step 1" in ok(fit("run")).err
    torch.testing.assert_close(weights(last(tmp_path / "run")), unbroken, atol=0, rtol=0)
    ok(fit("later", "--init_from", last(tmp_path / "run")))
    assert len(starts) == 2


@pytest.mark.proof
def test_every_rank_starts_actionvlad_from_the_same_centres(toy, tmp_path):
    (tmp_path / "watcher.py").write_text(
        "import lightning, torch\n"
        "class Watcher(lightning.Callback):\n"
        "    def on_train_batch_end(self, trainer, module, *_):\n"
        "        torch.save(module.network.head.state_dict(), f'rank{trainer.global_rank}.pt')\n"
    )
    flags = ("--trainer.accelerator", "cpu", "--trainer.devices", 2, "--trainer.callbacks+=watcher.Watcher", *NO_WANDB)
    ok(spawn(*fit_arguments(toy, "run", *flags, method="actionvlad"), env=os.environ | {"PYTHONPATH": str(tmp_path)}))
    first, second = (torch.load(tmp_path / f"rank{rank}.pt") for rank in (0, 1))
    assert first["started"]
    torch.testing.assert_close(first, second, atol=0, rtol=0)


def reference_svm(frames, negatives, cost):
    labels = [1] * len(frames) + [-1] * len(negatives)
    svm = LinearSVC(C=cost, tol=1e-9, max_iter=100_000, dual=True).fit(torch.cat([frames, negatives]), labels)
    return torch.tensor([*svm.coef_[0], *svm.intercept_], dtype=torch.float32)


def as_features(frames):
    return frames.T[None, :, :, None, None]


def test_svmp_is_the_hyperplane_of_a_reference_svm_and_follows_the_negative_bag():
    head, frames = SvmPooling(16, 2), normalize(torch.randn(25, 16) - 0.5)
    descriptor = head.pool(as_features(frames))[0]
    assert descriptor.shape == (16 + 1,)
    assert (frames @ descriptor[:-1] + descriptor[-1] > 0).all()
    torch.testing.assert_close(descriptor, reference_svm(frames, head.negative_bag, 1), atol=1e-4, rtol=0)
    head.negative_bag = normalize(torch.rand(50, 16))
    assert not torch.allclose(head.pool(as_features(frames))[0], descriptor, atol=1e-2)


def test_svmp_raises_its_cost_until_eta_of_the_frames_are_positive():
    head, frames = SvmPooling(64, 2, eta=0.9), normalize(torch.rand(10, 64))  # hard to tell from the noise
    planes = [reference_svm(frames, head.negative_bag, cost) for cost in (1, 10, 100, 1000)]
    positive = [int((frames @ plane[:-1] + plane[-1] > 0).sum()) for plane in planes]
    assert positive[0] < 9
    enough = next(plane for plane, count in zip(planes, positive, strict=True) if count >= 9)
    torch.testing.assert_close(head.pool(as_features(frames))[0], enough, atol=2e-3, rtol=0)


def test_svmp_has_the_gradient_of_the_exact_solution():
    head, frames = SvmPooling(16, 2), torch.randn(25, 16) - 0.5
    nudge, probe = 1e-2 * torch.randn(25, 16), torch.randn(17)
    ahead, behind = (reference_svm(normalize(frames + sign * nudge), head.negative_bag, 1) for sign in (1, -1))
    (gradient,) = torch.autograd.grad(head.pool(as_features(frames.requires_grad_()))[0] @ probe, frames)
    assert float((gradient * nudge).sum()) == pytest.approx(float((ahead - behind) @ probe / 2), rel=0.02)
