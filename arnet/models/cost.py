"""What a network costs to run."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate, chain
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from arnet.models.flow_cost import counting_flow

_TIMED_PASSES = 20
_TIME_LIMIT_SECONDS = 3.0


class ViewCost(NamedTuple):
    """The multiply-adds of one forward pass: the layers', the flow solvers', and TV-L1's for any stored flow."""

    network: int
    solved_flow: int
    stored_flow: int


def parameter_count(network: nn.Module) -> int:
    """Frozen parameters count too, and shared ones once."""
    return sum(parameter.numel() for parameter in network.parameters())


@contextmanager
def counting() -> Iterator[Callable[[], int]]:
    """Gives a function that tells the multiply-adds so far: convolutions and matrix products, attention included."""
    # The counter does not see into a CPU's fused attention and LSTM kernels.
    unfused = torch.backends.mkldnn.flags(enabled=False, allow_tf32=None)
    with sdpa_kernel(SDPBackend.MATH), unfused, FlopCounterMode(display=False) as counter:
        yield lambda: counter.get_total_flops() // 2


@torch.no_grad()
def multiply_adds(network: nn.Module, clips: Tensor, **extras: Tensor) -> int:
    """Those of one forward pass. On the meta device nothing is computed."""
    with counting() as so_far:
        network(clips, **extras)
    return so_far()


@torch.no_grad()
def view_cost(network: nn.Module, clips: Tensor, **extras: Tensor) -> ViewCost:
    """Counted from shapes alone where the network allows that, which takes no longer for a large one."""

    def count(device: torch.device | str) -> ViewCost:
        state = {name: each.to(device) for name, each in chain(network.named_parameters(), network.named_buffers())}
        inputs = clips.to(device), {name: each.to(device) for name, each in extras.items()}
        with counting() as so_far, counting_flow(network) as flow_so_far:
            # Tying would swap the weights of a layer that has two names twice, and never put the real ones back.
            torch.func.functional_call(network, state, *inputs, tie_weights=False)
        return ViewCost(so_far(), *flow_so_far())

    try:
        return count("meta")
    except (NotImplementedError, RuntimeError):  # a piece may need real values
        return count(next(network.parameters()).device)


@torch.no_grad()
def latency_seconds(network: nn.Module, clips: Tensor, **extras: Tensor) -> float:
    """The median of a few forward passes. The first, which sets up the kernels, is left out."""
    times: list[float] = []
    while len(times) < 2 or (len(times) <= _TIMED_PASSES and sum(times[1:]) < _TIME_LIMIT_SECONDS):
        start = time.perf_counter()
        network(clips, **extras).cpu()  # waits for the device
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


@torch.no_grad()
def peak_memory_bytes(network: nn.Module, clips: Tensor, **extras: Tensor) -> int:
    """The most that tensors take at once in a forward pass: weights, input and features."""
    if clips.is_cuda:
        torch.cuda.reset_peak_memory_stats()
        network(clips, **extras)
        return torch.cuda.max_memory_allocated()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU], profile_memory=True) as profile:
        network(clips, **extras)
    events = sorted(profile.events(), key=lambda event: event.time_range.start)
    held = sum(tensor.nbytes for tensor in (clips, *network.parameters(), *network.buffers()))
    return max(accumulate((event.self_cpu_memory_usage for event in events), initial=held))
