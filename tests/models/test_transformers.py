"""TimeSformer and ViViT have their papers' mechanisms and sizes, and start as the ViT that they load."""

import pytest
import torch
from timm.layers import resample_abs_pos_embed
from timm.models.vision_transformer import VisionTransformer
from torch import nn

from arnet.core.errors import ArnetError
from arnet.models import transformer
from arnet.models.backbones.timesformer import TimeSformer
from arnet.models.backbones.vivit import ViViT
from arnet.modules.optimisation import parameter_groups
from tests.support.helpers import assert_published_size, build, clips_for

SIZES = {"width": 16, "depth": 2, "heads": 2, "size": 48}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def vit(tmp_path):
    """A random timm ViT for 48 pixels, and its file."""
    model = VisionTransformer(48, embed_dim=16, depth=2, num_heads=2, num_classes=0).eval()
    for parameter in model.parameters():
        nn.init.normal_(parameter, std=0.3)
    torch.save(model.state_dict(), tmp_path / "vit.pt")
    return model, str(tmp_path / "vit.pt")


def started(backbone):
    backbone.load_starting_weights()
    return backbone.eval()


def attention_shapes(monkeypatch, method, variant=None):
    """The sequences, heads and length of each attention that the tiny method computes for one clip."""
    shapes, attend = [], transformer.scaled_dot_product_attention

    def recording(query, key, value):
        assert query.shape == key.shape
        shapes.append(tuple(query.shape[:3]))
        return attend(query, key, value)

    monkeypatch.setattr(transformer, "scaled_dot_product_attention", recording)
    module, data = build(method, "tiny", variant=variant)
    module(clips_for(data, 1))
    return shapes


# Tiny has 2 blocks of 4 heads, and 8 frames (4 tubelets) of 9 patches.
@pytest.mark.parametrize(
    ("method", "variant", "shapes"),
    [
        ("timesformer", None, [(9, 4, 8), (8, 4, 1 + 9)] * 2),
        ("timesformer", "joint", [(1, 4, 1 + 8 * 9)] * 2),
        ("timesformer", "space-only", [(8, 4, 1 + 9)] * 2),
        ("vivit", None, [(1, 4, 1 + 4 * 9)] * 2),
        ("vivit", "factorised-encoder", [(4, 4, 1 + 9)] * 2 + [(1, 4, 1 + 4)]),
        ("vivit", "factorised-self-attention", [(4, 4, 9), (9, 4, 4)] * 2),
        ("vivit", "factorised-dot-product", [(9, 2, 4), (4, 2, 9)] * 2),
    ],
)
def test_attention_spans_the_tokens_that_the_paper_says(monkeypatch, method, variant, shapes):
    assert attention_shapes(monkeypatch, method, variant) == shapes


def reach(block, leading):
    """Which of 3 frames of 4 patches the block's result at frame 1, patch 2 depends on."""
    tokens = torch.randn(1, leading + 12, 16, requires_grad=True)
    block(tokens, 3)[0, leading + 6].square().sum().backward()
    return tokens.grad[0, leading:].any(1).view(3, 4).int().tolist()


def test_timesformers_temporal_step_starts_at_zero_and_mixes_only_one_position():
    block = TimeSformer(3, **SIZES).encoder.blocks[0]
    assert reach(block, 1) == [[0, 0, 0, 0], [1, 1, 1, 1], [0, 0, 0, 0]]
    nn.init.normal_(block.temporal_fc.weight)
    assert reach(block, 1) == [[1, 1, 1, 1]] * 3
    nn.init.zeros_(block.attn.proj.weight)
    assert reach(block, 1) == [[0, 0, 1, 0]] * 3


def test_vivits_factorised_dot_product_reaches_one_frame_and_one_position():
    block = ViViT(3, "factorised_dot_product", **SIZES).encoder.blocks[0]
    assert reach(block, 0) == [[0, 0, 1, 0], [1, 1, 1, 1], [0, 0, 1, 0]]


@pytest.mark.parametrize("attention", ["divided", "space_only"])
def test_timesformer_starts_as_its_vit_on_a_still_video(vit, attention):
    model, file = vit
    backbone, images = started(TimeSformer(3, attention, weights=file, **SIZES)), torch.randn(2, 3, 48, 48)
    features = backbone(images[:, :, None].expand(-1, -1, 8, -1, -1))
    torch.testing.assert_close(features.mean((2, 3, 4)), model(images), atol=1e-4, rtol=0)
    if attention == "divided":
        assert torch.equal(backbone.encoder.blocks[1].temporal_attn.qkv.weight, model.blocks[1].attn.qkv.weight)


def test_a_fresh_tubelet_is_its_central_frames_patch_and_positions_repeat_over_time(vit):
    model, file = vit
    backbone, clip = started(ViViT(3, frames=4, weights=file, **SIZES)), torch.randn(1, 3, 4, 48, 48)
    expected = model.patch_embed(clip[0, :, [1, 3]].transpose(0, 1))
    torch.testing.assert_close(backbone.patches(clip)[0].flatten(1, 2), expected, atol=1e-4, rtol=0)
    torch.testing.assert_close(backbone.encoder.pos_embed, model.pos_embed[:, [0, *range(1, 10), *range(1, 10)]])
    torch.testing.assert_close(backbone(clip[:, :, :2]).flatten(1), model(clip[:, :, 1]), atol=1e-4, rtol=0)


def test_models_3_and_4_start_as_the_vit_without_its_class_token(vit):
    model, file = vit
    clip = torch.randn(1, 3, 4, 48, 48)
    frames = model.patch_embed(clip[0, :, [1, 3]].transpose(0, 1)) + model.pos_embed[:, 1:]
    third, fourth = (
        started(ViViT(3, f"factorised_{name}", frames=4, weights=file, **SIZES))
        for name in ("self_attention", "dot_product")
    )
    expected = model.norm(model.blocks(frames))
    torch.testing.assert_close(third(clip)[0].flatten(2).permute(1, 2, 0), expected, atol=1e-4, rtol=0)
    assert torch.equal(fourth.encoder.blocks[1].attn.qkv.weight, model.blocks[1].attn.qkv.weight)


def test_the_factorised_encoder_summarises_each_time_alone_and_then_joins_them():
    backbone = build("vivit", "tiny", variant="factorised-encoder")[0].network.backbone
    nn.init.normal_(backbone.patch_embed.weight, std=0.02)
    summaries, clip = [], torch.randn(1, 3, 8, 48, 48, requires_grad=True)
    backbone.temporal_encoder.register_forward_pre_hook(lambda _, inputs: summaries.append(inputs[0]))
    features = backbone(clip)
    for output, frames in [(summaries[0][0, 1, 0, 0, 0], [0, 0, 1, 1, 0, 0, 0, 0]), (features[0, 0].sum(), [1] * 8)]:
        (gradient,) = torch.autograd.grad(output, clip, retain_graph=True)
        assert gradient.any((0, 1, 3, 4)).int().tolist() == frames


def test_position_embeddings_are_resized_alike_when_loaded_and_when_used(vit):
    model, file = vit
    stored, other = (started(TimeSformer(3, weights=file, **SIZES | {"size": size})) for size in (80, 48))
    expected = resample_abs_pos_embed(model.pos_embed, [5, 5], interpolation="bilinear", antialias=False)
    torch.testing.assert_close(stored.encoder.pos_embed, expected)
    clip = torch.randn(1, 3, 3, 80, 80)
    torch.testing.assert_close(other(clip), stored(clip), atol=1e-4, rtol=0)


def test_other_clips_are_read_or_refused_by_flag_and_other_weights_are_refused(vit):
    backbone = ViViT(3, **SIZES)
    assert backbone(torch.randn(2, 3, 6, 70, 100)).shape == (2, 16, 1, 1, 1)
    with pytest.raises(ArnetError, match=r"`data\.frames` to be a multiple of 2, not 5"):
        backbone(torch.randn(1, 3, 5, 48, 48))
    with pytest.raises(ArnetError, match=r"`data\.size` of at least 16, not 12"):
        backbone(torch.randn(1, 3, 4, 12, 12))
    for change in ({"depth": 1}, {"width": 32}, {"patch": 8}):
        with pytest.raises(ArnetError, match=r"vit\.pt"):
            started(ViViT(3, weights=vit[1], **SIZES | change))


def test_stochastic_depth_rises_over_the_blocks_and_drops_whole_samples_in_training():
    blocks = TimeSformer(3, **SIZES | {"depth": 3}, drop_path=0.5).encoder.blocks
    assert [block.drop_path for block in blocks] == [0, 0.25, 0.5]
    assert blocks[2].drop(torch.ones(32, 2)).unique(dim=0).tolist() == [[0, 0], [2, 2]]
    assert blocks[2].eval().drop(torch.ones(32, 2)).unique().tolist() == [1]


def test_embeddings_get_no_weight_decay():
    backbone = TimeSformer(3, **SIZES)
    free = {each for group in parameter_groups(backbone, 1, 1) if "weight_decay" in group for each in group["params"]}
    names = {name for name, each in backbone.named_parameters() if each in free and each.ndim > 1}
    assert names == {"time_embed", "encoder.cls_token", "encoder.pos_embed"}


@pytest.mark.parametrize(
    ("method", "variant", "row"),
    [
        ("timesformer", None, "ViT-B/16, divided space-time"),
        ("timesformer", "joint", "ViT-B/16, joint space-time"),
        ("timesformer", "space-only", "ViT-B/16, space only"),
        ("vivit", None, "B/16x2 model 1, joint attention"),
        ("vivit", "factorised-encoder", "B/16x2 model 2, factorised encoder"),
        ("vivit", "factorised-self-attention", "B/16x2 model 3, factorised self-attention"),
        ("vivit", "factorised-dot-product", "B/16x2 model 4, factorised dot product"),
    ],
)
def test_size_and_cost_match_the_published_network(shared, method, variant, row):
    name, clip = ("ViViT", "32x224x224") if method == "vivit" else ("TimeSformer", "8x224x224")
    assert_published_size(shared, method, variant, (name, row, clip))
