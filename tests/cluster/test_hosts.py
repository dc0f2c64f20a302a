"""Two hosts: network namespaces that a veth pair joins to each other, and to nothing else."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

import arnet
from tests.support.helpers import NO_WANDB, REPOSITORY, assert_same_run, fit_arguments, last, read_csv, read_json, score

pytestmark = pytest.mark.cluster

ADDRESSES = ("192.0.2.1", "192.0.2.2")


@pytest.fixture(scope="module")
def hosts():
    """For each host, the words that run a command on it."""
    names = [f"arnet-{os.getpid()}-{number}" for number in (0, 1)]

    def ip(words):
        subprocess.run(["ip", *words.split()], check=True)

    with ExitStack() as stack:
        for name in names:
            ip(f"netns add {name}")
            stack.callback(ip, f"netns delete {name}")
        ip(f"link add eth0 netns {names[0]} type veth peer name eth0 netns {names[1]}")
        for name, address in zip(names, ADDRESSES, strict=True):
            for words in (f"address add {address}/30 dev eth0", "link set eth0 up", "link set lo up"):
                ip(f"-n {name} {words}")
        yield [["ip", "netns", "exec", name] for name in names]


def on_both(hosts, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment |= {"GLOO_SOCKET_IFNAME": "eth0", "OMP_NUM_THREADS": "1"}
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nnodes=2", f"--master-addr={ADDRESSES[0]}"]
    nodes = [
        subprocess.Popen(
            [*host, *launcher, f"--node-rank={rank}", "-m", "arnet", *map(str, arguments)], env=environment
        )
        for rank, host in enumerate(hosts)
    ]
    try:
        assert [node.wait(300) for node in nodes] == [0, 0]
    finally:
        for node in nodes:
            node.kill()


def test_two_hosts_reach_the_same_weights_from_a_server_that_drops_connections(hosts, toy, tmp_path):
    flags = ("--data.batch_size", 4, "--data.num_workers", 1, "--model.network.head.dropout", 0.5, *NO_WANDB)
    command = [*hosts[1], sys.executable, REPOSITORY / "tests/support/faults.py", toy, ADDRESSES[1], "2500"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        url = server.stdout.readline().strip()
        on_both(hosts, *fit_arguments(url, "remote", *flags, epochs=3))
        on_both(hosts, "test", "--ckpt_path", last(tmp_path / "remote"), "--out", "on two", *NO_WANDB)
        drops = server.communicate(timeout=30)[0].count("drop")
    assert drops > 3 * 37  # each sample is larger than what one connection carries

    on_both(hosts, *fit_arguments(toy, "local", *flags, epochs=3))
    assert arnet.load(last(tmp_path / "remote")).metadata.devices == 2
    assert_same_run(tmp_path / "remote", tmp_path / "local")
    assert (
        score(last(tmp_path / "local"), tmp_path / "on one")["metrics"]
        == read_json(tmp_path / "on two/report.json")["metrics"]
    )
    assert read_csv(tmp_path / "on one/predictions.csv") == read_csv(tmp_path / "on two/predictions.csv")
