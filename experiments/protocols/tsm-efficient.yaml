# TSM's efficient setting: one central crop.
{clips: 1, crops: 1, size: 224, short_side: 256, average: logits}
