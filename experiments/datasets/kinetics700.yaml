# Published strides count each video's own frames, though their rates vary.
scoring: {rule: accuracy, split: val}
monitor: top1
data:
  native_stride: true
  augmentation: {flip: true}
