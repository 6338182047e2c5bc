"""The entry points: one run, the paper's experiment, and the same on your own data."""
