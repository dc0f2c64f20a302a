# Learns a toy task in seconds, and downloads nothing.
data:
  frames: 8
  eval_frames: null
  stride: null
  size: 48
  batch_size: 16
  protocol: 1x1
  augmentation: {crop: resized, sides: [0.8, 1.0], flip: false, colour: 0.2}
optimizer:
  class_path: torch.optim.AdamW
  lr: 0.003
  weight_decay: 0.05
schedule: {shape: cosine, warmup: 0.1, steps: [], reference_batch: null}
trainer:
  devices: 1  # on more, these few epochs would have too few steps
  max_epochs: 25
  gradient_clip_val: null
  log_every_n_steps: 1
