"""Choosing a variant, and starting one network from another."""

import pytest

from tests.support.helpers import NO_WANDB, fit_arguments, last, ok, refused, run, score


def test_a_variant_lies_between_the_method_and_the_flags_and_is_reported(toy, tmp_path):
    def settings(*flags):
        return ok(run("fit", "--method", "r3d", "--print_config", *flags)).out

    assert "depth: 34" in settings("--variant", "resnet34")
    assert "depth: 50" in settings("--model.network.backbone.depth", 50, "--variant", "resnet34")
    refused(run("fit", "--method", "r3d", "--variant", "resnet-34", "--print_config"), "Did you mean 'resnet34'")
    refused(run("fit", "--method", "two-stream", "--variant", "big", "--print_config"), "no variants")
    ok(run(*fit_arguments(toy, "run", "--variant", "mc3-18", *NO_WANDB, method="r3d")))
    assert score(last(tmp_path / "run"), tmp_path / "out")["variant"] == "mc3-18"


def test_no_run_carries_the_name_of_a_variant_that_it_is_not(trained):
    said = ok(run("fit", "--method", "r3d", "--variant", "resnet34", "--scale", "small", "--print_config"))
    assert "variant: null" in said.out and "the method's default" in said.err
    assert "variant: null" in ok(run("fit", "--method", "r3d", "--variant", "null", "--print_config")).out
    refused(run("fit", "--config", trained / "config.yaml", "--variant", "16-frames"), "fixes the whole network")


def test_init_from_refuses_a_deeper_trunk_and_other_colours(toy, tmp_path):
    def fit(run_dir, *flags):
        return run(*fit_arguments(toy, run_dir, "--trainer.limit_train_batches", 1, *NO_WANDB, *flags))

    deeper = ("--model.network.backbone.depth", 34)
    colours = "{class_path: arnet.models.front_ends.Rgb, mean: [0.5, 0.5, 0.5], std: [0.25, 0.25, 0.25]}"
    ok(fit("first", *deeper, "--model.network.front_end", colours))
    start = ("--init_from", last(tmp_path / "first"))
    refused(fit("second", *start), "another network", "layer1.2")
    refused(fit("second", *start, *deeper), f"--model.network.front_end '{colours}'")
    ok(fit("second", *start, *deeper, "--model.network.front_end", colours))
    refused(run("fit", "--init_from", "moved.pth", "--data.root", toy), "moved.pth does not exist")


@pytest.mark.parametrize("method", ["gst", "timesformer"])
def test_temporal_layers_that_image_weights_lack_cannot_be_frozen(method, toy):
    flags = ("--scale", "small", "--model.frozen_trunk", "true", "--data.root", toy, *NO_WANDB)
    refused(run("fit", "--method", method, *flags), "image weights do not fill it")


def test_a_batch_norm_over_one_value_is_a_short_error(toy):
    flags = ("--data.batch_size", 1, "--data.size", 32, "--data.frames", 1, *NO_WANDB)
    refused(run(*fit_arguments(toy, "run", *flags, method="tsn")), "--data.batch_size")
