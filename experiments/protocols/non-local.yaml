# Non-local networks: 10 clips at full resolution.
{clips: 10, crops: 3, size: 256, short_side: 256, average: probabilities}
