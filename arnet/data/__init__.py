"""From source videos to batches: sources, packing, shards, the epoch plan and decoding."""
