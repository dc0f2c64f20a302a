"""What every layer shares: the batch types, the label space, errors and files."""
