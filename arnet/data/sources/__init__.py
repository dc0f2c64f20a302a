"""Sources: each reads one way of laying out videos and labels into a :class:`Listing`."""
