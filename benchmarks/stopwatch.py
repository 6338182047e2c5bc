"""Run `python ARGUMENTS`, then print its seconds and its peak memory in MB.

A child's peak starts from its parent's size, so this small script stands between them.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    began = time.perf_counter()
    subprocess.run([sys.executable, *sys.argv[1:]], check=True)
    seconds = time.perf_counter() - began
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6
    print("", seconds, peak, sep="\n", end="")
