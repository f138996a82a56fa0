"""The time and peak memory of a command."""

import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile

import psutil


def python_memory(process):
    """Resident bytes of a command and its workers, without Neo4j."""
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in [process, *process.children(True)] if each.name() != "java")
    return 0


def measured(command, environment=None):
    """Seconds, peak gigabytes, and what the command said."""
    with TemporaryFile("w+") as log:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=log, env=environment)
        while process.poll() is None:
            peak = max(peak, python_memory(process))
            time.sleep(0.05)
        log.seek(0)
        said = log.read()
    if process.returncode:
        sys.exit(said)
    return time.perf_counter() - started, peak / 1e9, said
