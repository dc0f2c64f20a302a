"""Windows that slide through a video, for extracting features."""

from dataclasses import dataclass

import numpy as np

from arnet.data.inputs.features import start_in_source
from arnet.data.video.encode import VideoFacts
from arnet.data.video.sampling import STRIDE_FPS, Sampling


def clip_seconds(sampling: Sampling, fps: float) -> float:
    """The shortest window that holds a clip with a stride, or one snippet of a clip without."""
    frame = 1 / fps
    reach = (sampling.frames - 1) * (sampling.stride or 0) * (frame if sampling.native_stride else 1 / STRIDE_FPS)
    # Half a frame more, so that rounding never cuts a clip's last frame off.
    return reach + ((sampling.snippet - 1) * sampling.snippet_stride + 1.5) * frame


@dataclass(frozen=True)
class Windows:
    """Cuts a video into equal steps, and takes one clip around the middle of each.

    A window stays inside the video, and is sampled as a test samples a whole video. So a video of one step gets
    exactly the clip that a test with one view gives it.

    Args:
        sampling: The network's.
        rate: Steps a second, as nearly as equal steps allow.
        seconds: The least length of a window. It is never shorter than its step, nor than a clip with a stride.
    """

    sampling: Sampling
    rate: float = 1.0
    seconds: float = 0.0

    def __call__(self, facts: VideoFacts) -> tuple[np.ndarray, VideoFacts]:
        """``(steps, frames)`` frame numbers, and the facts of the features that they will give."""
        sampling, shown, frame = self.sampling, facts.seconds, 1 / facts.fps
        duration = float(shown[-1]) + frame
        steps = min(max(1, round(duration * self.rate)), facts.frames)
        length = max(self.seconds, duration / steps, clip_seconds(sampling, facts.fps))
        starts = ((np.arange(steps) + 0.5) * duration / steps - length / 2).clip(0, max(0, duration - length))
        firsts, stops = np.searchsorted(shown + frame / 2, [starts, starts + length])
        firsts = np.minimum(firsts, facts.frames - 1)

        clips = []
        for first, stop in zip(firsts.tolist(), np.maximum(stops, firsts + 1).tolist(), strict=True):
            times = facts.times and [time - facts.times[first] for time in facts.times[first:stop]]
            clips.append(first + sampling.spread(stop - first, facts.fps, 1, times)[0])
        numbers = np.stack(clips)
        edges = np.stack([shown[numbers.min(1)], shown[numbers.max(1)] + frame], 1) + start_in_source(facts)
        form = steps, steps / duration, 1, 1, False, True, facts.source_sha256
        return numbers, VideoFacts(*form, span=facts.span, windows=edges.round(3).tolist())
