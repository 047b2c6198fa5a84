"""Measures a command as a whole process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

UNSTUCK = (sys.executable, "-m", "unstuck")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # with its children's
    megabytes: float  # the peak of the largest process


def cost_of(*command: object) -> Cost:
    # On Linux a child's peak memory starts at its parent's, so a small process of its own does the measuring.
    words = list(map(str, command))
    done = subprocess.run([sys.executable, __file__, *words], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"failed: {' '.join(words)}")
    return Cost(*map(float, done.stdout.split()))


if __name__ == "__main__":
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes)
    sys.exit(bool(status))
