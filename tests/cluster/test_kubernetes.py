import copy

import kubernetes_validate
import pytest
import torch
import yaml
from torch.distributed.run import parse_args

from arnet.commands.parsing import check_words
from tests.support.helpers import REPOSITORY

VERSION = "1.34"  # the first in which podReplacementPolicy is stable
SERVICE, JOB = yaml.safe_load_all((REPOSITORY / "docker" / "kubernetes.yaml").read_text())
POD = JOB["spec"]["template"]["spec"]


def test_the_example_fits_the_schema():
    for resource in (SERVICE, JOB):
        assert kubernetes_validate.validate(resource, VERSION, strict=True) == VERSION


@pytest.mark.parametrize("mistake", [{"subDomain": "arnet"}, {"terminationGracePeriodSeconds": "2m"}])
def test_the_schema_finds_a_wrong_field(mistake):
    job = copy.deepcopy(JOB)
    job["spec"]["template"]["spec"].update(mistake)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(job, VERSION, strict=True)


@pytest.mark.skipif(torch.__version__ < "2.14", reason="the job runs the image's torchrun, which is of PyTorch 2.14")
def test_the_command_parses_and_agrees_with_the_job():
    (container,) = POD["containers"]
    launch = parse_args([word.replace("$(NODE_RANK)", "1") for word in container["command"][1:] + container["args"]])
    assert (launch.module, launch.training_script, launch.training_script_args[0]) == (True, "arnet", "fit")
    check_words("fit", launch.training_script_args[1:])
    assert int(launch.nnodes) == JOB["spec"]["completions"] == JOB["spec"]["parallelism"]
    assert launch.nproc_per_node == container["resources"]["limits"]["nvidia.com/gpu"]
    assert launch.master_addr == f"{JOB['metadata']['name']}-0.{SERVICE['metadata']['name']}"
    assert POD["subdomain"] == SERVICE["metadata"]["name"]
    assert SERVICE["spec"]["selector"] == {"job-name": JOB["metadata"]["name"]}
    assert launch.shutdown_timeout < POD["terminationGracePeriodSeconds"]
