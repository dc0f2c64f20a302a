"""A network that reads a long-term feature bank beside its clip."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models.heads import Head
from arnet.models.network import Network, Stream
from arnet.models.ops.roi import is_present, roi_align
from arnet.models.ops.symbolic import is_symbolic


class BankedStream(Stream):
    """A short clip's network, supported by a frozen network's features of the time around it (Wu et al., 2019).

    With a stored bank, the whole input is the clip. Otherwise the input is a long stretch: its middle is the clip, and
    the teacher fills the bank from snippets of that length which slide through all of it.

    Args:
        labels: The classes to score.
        head: Built from the backbone's channel count, the number of classes and the bank's width.
        teacher: The stream whose features fill the bank, unless that is stored.
        bank_width: Channels of a stored bank; ``fit`` takes them from ``--data.bank``.
        clip_frames: Frames in the clip, and in each snippet.
        hop: Frames from one snippet to the next.
        snippets_at_once: How many the teacher takes together, which bounds its memory.
        box_size: Make an entry of each box in a snippet's middle frame, not of the whole snippet: RoIAlign to this
            size, then the maximum.
    """

    def __init__(
        self,
        labels: LabelSpace,
        head: Callable[[int, int, int], Head],
        teacher: Callable[[LabelSpace], Network] | None = None,
        bank_width: int | None = None,
        clip_frames: int = 32,
        hop: int = 3,
        snippets_at_once: int = 16,
        box_size: int | None = None,
        **kwargs: Any,
    ) -> None:
        if min(clip_frames, hop, snippets_at_once, 1 if box_size is None else box_size) < 1:
            raise ValueError("clip_frames, hop, snippets_at_once and box_size must be at least 1")
        if bank_width and (box_size or teacher):
            raise ValueError(
                f"{option('data.bank')} holds whole clips' features already, so it takes no teacher and no boxes"
            )
        filler = teacher(labels) if teacher else None
        if not bank_width and not isinstance(filler, Stream):
            raise ValueError(f"the bank needs {option('data.bank')}, or a teacher that is a single stream")
        width = filler.backbone.channels if isinstance(filler, Stream) else bank_width or 0
        super().__init__(labels, head=lambda channels, classes: head(channels, classes, width), **kwargs)
        self.teacher = filler if isinstance(filler, Stream) else None
        self.clip_frames = clip_frames
        self.hop = hop
        self.snippets_at_once = snippets_at_once
        self.box_size = box_size

    def snippets(self, clips: Tensor) -> Tensor:
        """A view of ``(batch, snippets, channels, clip_frames, height, width)``."""
        return clips.unfold(2, min(self.clip_frames, clips.shape[2]), self.hop).permute(0, 2, 1, 5, 3, 4)

    @torch.no_grad()
    def fill_bank(self, clips: Tensor, boxes: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """``(batch, slots, channels)`` entries, and a ``(batch, slots)`` mask of those that hold something."""
        assert self.teacher is not None
        snippets = self.snippets(clips)
        videos, count, _, frames = snippets.shape[:4]
        if self.box_size and boxes is None:
            raise ArnetError(f"This network's bank holds boxes: set {option('data.boxes')}.")
        shown = boxes[:, frames // 2 :: self.hop][:, :count] if self.box_size and boxes is not None else None
        entries = []
        numbers = torch.arange(videos * count, device=clips.device)
        for chunk in [numbers] if is_symbolic(numbers) else numbers.split(self.snippets_at_once):
            video = chunk // count
            snippet = chunk % count
            maps = self.teacher.forward_features(snippets[video, snippet]).mean(2, keepdim=True)
            if shown is None or self.box_size is None:
                entries.append(maps.mean((3, 4)).mT)
            else:
                entries.append(roi_align(maps, shown[video, snippet, None], self.box_size)[:, 0].amax((3, 4)))
        bank = torch.cat(entries).unflatten(0, (videos, count)).flatten(1, 2)
        if shown is None:
            return bank, bank.new_ones(bank.shape[:2], dtype=torch.bool)
        return bank, is_present(shown).flatten(1)

    def forward_features(self, clips: Tensor) -> Tensor:
        """The short clip's features."""
        if self.teacher is not None:
            clips = clips[:, :, max(0, clips.shape[2] - self.clip_frames) // 2 :][:, :, : self.clip_frames]
        return super().forward_features(clips)

    def forward(
        self, clips: Tensor, bank: Tensor | None = None, bank_mask: Tensor | None = None, boxes: Tensor | None = None
    ) -> Tensor:
        if self.teacher is not None:
            if bank is not None:
                raise ArnetError(f"This network fills its own bank: leave out {option('data.bank')}.")
            bank, bank_mask = self.fill_bank(clips, boxes)
        if bank is None or bank_mask is None:
            raise ArnetError(f"This network was built for a stored bank: pass {option('data.bank')}.")
        return self.head(self.forward_features(clips), bank, bank_mask.bool())
