"""The gradient, the optimisers, and `fit`, which runs them and says how each run ended."""
