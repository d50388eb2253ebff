"""Weft, an OpenCL device that runs on the CPU. PyOpenCL finds it by itself; other programs through `weft run`."""

import os
import signal
import sys
from pathlib import Path


def _become(name: str) -> None:
    # Python ignores these, and the command that Weft runs would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    command = Path(__file__).parent / "bin" / name
    os.execv(command, [str(command), *sys.argv[1:]])


def main() -> None:
    _become("weft")


def bench() -> None:
    _become("weft-bench")
