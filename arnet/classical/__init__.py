"""Hand-crafted methods: descriptors of a whole video, and the encoders and classifiers that are fitted to them."""

from arnet.core.extras import require_extra

require_extra("classical", "A hand-crafted method")
