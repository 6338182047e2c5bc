"""Timings of lnnlib beside its peers. Run them with `python -m benchmarks`."""
