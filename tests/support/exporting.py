"""Checkpoints that would show an exporter's mistakes, and a reference that shares no code with it."""

import json
import logging
import re
from functools import cache

import numpy as np
import onnxruntime
import torch
from torch import nn

import arnet
from arnet.models.heads import Head
from tests.support.helpers import METHODS, REPOSITORY, ok, run

# pytest listens to each logger that does not propagate, and torch prints whole graphs to this one if anyone listens.
logging.getLogger("torch.__trace").propagate = True

PAGE = (REPOSITORY / "docs" / "guides" / "export.md").read_text(encoding="utf-8")


def documented_refusals():
    """The words that each method's message has, from the table of what cannot be exported."""
    rows = re.findall(r"^\| ([^|]+) \|[^|]+\| ([^|]+) \|$", PAGE.partition("## What cannot be exported")[2], re.M)
    named = [(name, words) for words, names in rows for name in re.findall(r"`([\w-]+)`(?! above)", names)]
    return {name: words for name, words in named if name in METHODS}


def documented_code(holding):
    return next(block for block in re.findall(r"```python\n(.*?)```", PAGE, re.S) if holding in block)


@cache
def documented(holding):
    """What that code defines."""
    exec(documented_code(holding), names := {})
    return names


def predicted(checkpoint, video, *flags):
    (result,) = json.loads(ok(run("predict", "--ckpt_path", checkpoint, "--json", "--top_k", 400, video, *flags)).out)
    return {each["label"]: each["score"] for each in result["predictions"]}


def assert_names_no_path(content, checkpoint):
    for word in (REPOSITORY, checkpoint.parent, "site-packages", '.py"', ".py:"):
        assert str(word).encode() not in content, word


def colourful_frames(batch, time, height=60, width=76, seed=1):
    generator = torch.Generator().manual_seed(seed)
    coarse = torch.rand(batch, 3, (time + 1) // 2, 4, 4, generator=generator)
    smooth = nn.functional.interpolate(coarse, (time, height, width), mode="trilinear")
    look = torch.rand(batch, 3, 1, 1, 1, generator=generator)
    pixels = 0.6 * smooth + 0.3 * look + 0.1 * torch.rand(smooth.shape, generator=generator)
    return (255 * pixels).byte().movedim(1, -1).contiguous()


def centre_crops(frames, size):
    """Of wide frames that are too small to be blurred or shrunk by packing."""
    short_side = round(size * 256 / 224)
    long_side = round(frames.shape[3] * short_side / frames.shape[2])
    scaled = nn.functional.interpolate(
        frames.flatten(0, 1).movedim(-1, 1) / 255, (short_side, long_side), mode="bilinear"
    )
    top, left = (short_side - size) // 2, (long_side - size) // 2
    return scaled[..., top : top + size, left : left + size].unflatten(0, frames.shape[:2]).transpose(1, 2)


def squeezed(frames, size):
    """Likewise."""
    scaled = nn.functional.interpolate(frames.flatten(0, 1).movedim(-1, 1) / 255, (size, size), mode="bilinear")
    return scaled.unflatten(0, frames.shape[:2]).transpose(1, 2)


def frames_for(module, batch, seed=1):
    data = module.datamodule()
    height, width = 2 * round(0.6 * data.size), 2 * int(0.75 * data.size)
    return colourful_frames(batch, data.test_protocol.frames * data.sampling.snippet, height, width, seed)


@torch.no_grad()
def plain_outputs(module, frames):
    data = module.datamodule()
    view = squeezed if data.test_protocol.whole_frame else centre_crops
    logits = module(view(frames, data.size))
    return module.labels.probabilities(logits).numpy(), logits.numpy()


@torch.no_grad()
def make_sensitive(checkpoint, out):
    """Noise on every weight, so that no branch is zero; statistics that fit; and logits of about unit spread."""
    torch.manual_seed(0)
    module = arnet.load(checkpoint)
    for parameter in module.parameters():
        spread = 0.1 if parameter.ndim == 1 else 0.3 * parameter[0].numel() ** -0.5
        parameter.add_(torch.randn_like(parameter), alpha=spread)

    def standardise(layer, _, output):
        mean, spread = output.flatten(0, -2).mean(0), output.std(0).mean()
        layer.weight.div_(spread)
        layer.bias.sub_(mean).div_(spread)
        return (output - mean) / spread

    for layer in module.network.modules():
        if isinstance(layer, nn.modules.batchnorm._BatchNorm):
            layer.train().momentum = 1.0
    plain_outputs(module, frames := frames_for(module, 6, seed=2))
    for layer in module.eval().network.modules():
        if isinstance(layer, Head) and isinstance(layer.classifier, nn.Linear):
            layer.classifier.register_forward_hook(standardise)
    plain_outputs(module, frames)
    torch.save(torch.load(checkpoint, weights_only=True) | {"state_dict": module.state_dict()}, out)
    return out


def export(checkpoint, out, *flags):
    return json.loads(ok(run("export", "--ckpt_path", checkpoint, "--out", out, "--json", *flags)).out)


def session_of(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def assert_matches(model, checkpoint, batch=5, module=None):
    """Within 1e-3 in scores and in logits, on clips whose scores differ by twenty times that."""
    module = module or arnet.load(checkpoint)
    frames = frames_for(module, batch)
    scores, logits = plain_outputs(module, frames)
    its_scores, its_logits = session_of(model).run(None, {"frames": frames.numpy()})
    gaps = abs(its_scores - scores).max(), abs(its_logits - logits).max(), np.ptp(scores, axis=0).max()
    assert gaps[0] < 1e-3 and gaps[1] < 1e-3 and gaps[2] > 0.02, gaps
    return gaps
