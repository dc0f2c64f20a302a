# Each sample is one key frame, whose people are scored one by one.
scoring: {rule: ava, task: arnet.modules.DetectionModule}
monitor: map
data:
  native_stride: true
  key_frame: true
  boxes: 32
  augmentation: {flip: true}
