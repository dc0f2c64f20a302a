# TSN: 25 frames, each as four corners, the centre and their mirrors.
{clips: 1, crops: 10, frames: 25, size: 224, short_side: 256, average: logits}
