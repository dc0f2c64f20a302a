# A flip swaps the labels that name a direction, and strides count frames at its 12 a second.
scoring: {rule: accuracy, split: val}
monitor: top1
data:
  native_stride: true
  augmentation: {flip: true}
