# Two-stream: 25 positions, each as four corners, the centre and their mirrors.
{clips: 25, crops: 10, size: 224, short_side: 256, average: probabilities}
