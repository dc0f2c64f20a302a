"""Opening, decoding and encoding videos and streams."""
