about:
  name: Temporal cycle-consistency (TCC)
  paper: Dwibedi et al., 2019, Temporal Cycle-Consistency Learning
  family: 3d
  input: rgb
  order_aware: true
  mechanism: >-
    Each of 20 frames is embedded with a context frame. A frame's soft nearest neighbour in another video of the action
    gives a distribution back over the first video's frames, and the loss asks for its mean to be the frame that the
    cycle started from, and for its variance to be small.
  network: ResNet-50 up to conv4c, two 3D convolutions and a 128-dimensional embedding, on 20 frames of 224 pixels
  reported: []
  departures:
    - The paper trains on one action at a time. Without labels all videos count as one action, so pack one. With
      `--data.unlabelled false`, a video is aligned only with batch-mates of its class, which needs a larger batch.
    - The frames come one from each equal segment, and the index that is regressed is the segment's.
    - Distances are scaled as in the authors' code. The variance is at least that of rounding an index.
    - The backbone is the original ResNet, and all of it learns. The authors' code has the pre-activated one, and by
      default trains only its batch norm.
    - At tiny scale the backbone reads the difference between a frame and its context, in one dense clip. From random
      weights and colour frames, the embeddings collapse.

model:
  class_path: arnet.modules.PretextModule
  objective:
    class_path: arnet.objectives.pretext.cycle_consistency.CycleConsistency
  network:
    class_path: arnet.models.Stream
    backbone: {class_path: arnet.models.backbones.short_resnet.ShortResNet, weights: resnet50.tv_in1k}
    head: {class_path: arnet.models.heads.Features}

data: {unlabelled: true, frames: 20, snippet: 2, snippet_stride: 15}

downstream:
  model.network.head: {class_path: arnet.models.heads.SegmentConsensus}
  data: {frames: 8, snippet: 1, snippet_stride: 1}

recipes:
  finetune: cycle-consistency-pouring

scales:
  small:
    data.batch_size: 8
  tiny:
    model.network.front_end: {class_path: arnet.models.front_ends.RgbDifference, differences: 1}
    model.network.backbone.last_blocks: 1
    data: {frames: 8, stride: 2, snippet_stride: 2, size: 32, augmentation.flip: true}
    downstream.data.snippet: 2
    optimizer.lr: 0.001
    trainer: {max_epochs: 5, gradient_clip_val: 1.0}
