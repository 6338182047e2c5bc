"""What the page's worker calls, from Pyodide: the explorers' answers, and the reader's cells.

The site ships it beside the library's wheel. It may use only lnnlib, NumPy and Python's own.
"""
