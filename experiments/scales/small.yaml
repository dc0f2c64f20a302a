# Fine-tunes on a laptop.
data:
  frames: 8
  size: 112
  batch_size: 16
  protocol: 1x1
  augmentation: {crop: resized, sides: [0.65, 1.0], colour: 0.3}
optimizer:
  class_path: torch.optim.AdamW
  lr: 0.0003
  weight_decay: 0.05
schedule: {shape: cosine, warmup: 0.2, steps: [], reference_batch: null}
trainer:
  devices: 1  # on more, these few epochs would have too few steps
  max_epochs: 5
  gradient_clip_val: null
