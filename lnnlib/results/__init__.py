"""What `train`, `run_experiment` and `compare` return, and how it reads."""
