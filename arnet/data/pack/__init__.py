"""From a listing of videos to shards."""
