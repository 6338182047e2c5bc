"""Many runs at once: the paper's experiment, and the same on your own data."""
