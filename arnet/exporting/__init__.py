"""A checkpoint as one file that runs without arnet: an ONNX model, or a ``torch.export`` program."""
