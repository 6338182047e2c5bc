"""Statistics of many runs, and the theory that they are checked against."""
