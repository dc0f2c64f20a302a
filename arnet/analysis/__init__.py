"""What a network costs, what limits its training, and what it looks at."""
