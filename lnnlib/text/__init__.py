"""Numbers, tables and the endings of runs, in words."""
