"""Lines, layers and their starts, exact least squares, and the PyTorch network."""
