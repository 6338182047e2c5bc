"""The gradient step, the ways of running it, and `train`."""
