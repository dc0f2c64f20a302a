"""A packed dataset at rest: its description, index, shards, URLs and cache."""
