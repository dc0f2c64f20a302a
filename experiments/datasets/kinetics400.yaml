# Published strides count each video's own frames, though their rates vary.
scoring:
  rule: accuracy
  split: val
  note: >-
    Kinetics-400's validation videos are largely in Kinetics-700's training set,
    so weights that were trained on Kinetics-700 have no meaningful score on them.
monitor: top1
data:
  native_stride: true
  augmentation: {flip: true}
