"""Linear neural networks, and the line they are equal to."""
