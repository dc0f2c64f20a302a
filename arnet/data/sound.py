"""A sample's sound: ``KEY.sound.wav``, 16-bit mono, which starts at its first frame and ends with its last."""

import io
import wave

import numpy as np

from arnet.core.errors import ArnetError
from arnet.data.store.shards import SOUND, Sample
from arnet.data.video.sound_track import RATE


def has_sound(sample: Sample) -> bool:
    """False for a video without a sound track or with a wholly silent one, and for one packed without ``--sound``."""
    return SOUND in sample.attachments


def read_sound(sample: Sample, start_seconds: float, seconds: float) -> np.ndarray:
    """``(round(seconds * RATE),)`` float32 from -1 to 1, with zeros wherever the sample has no sound.

    Frame ``n`` is shown at ``sample.facts.seconds[n]``.
    """
    first = round(start_seconds * RATE)
    sound = np.zeros(round(seconds * RATE), np.float32)
    if not has_sound(sample):
        return sound
    try:
        with wave.open(io.BytesIO(sample.attachments[SOUND])) as stored:
            if stored.getparams()[:3] != (1, 2, RATE):
                raise wave.Error
            begin, end = np.clip([first, first + len(sound)], 0, stored.getnframes()).tolist()
            if begin < end:
                stored.setpos(begin)
                sound[begin - first : end - first] = np.frombuffer(stored.readframes(end - begin), np.int16) / 2**15
    except (wave.Error, EOFError, ValueError, RuntimeError) as error:
        raise ArnetError(f"The stored sound of {sample.name} is damaged.") from error
    return sound
