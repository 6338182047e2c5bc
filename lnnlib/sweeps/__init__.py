"""Sweeps: every combination of some settings, in chunks that can be spread out and resumed."""
