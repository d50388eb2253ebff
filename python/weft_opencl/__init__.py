"""Weft, an OpenCL device that runs on the CPU. PyOpenCL finds it by itself; other programs through `weft run`."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Becomes the `weft` command of this package."""
    # Python ignores these, and the command that Weft runs would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    command = Path(__file__).parent / "bin" / "weft"
    os.execv(command, [str(command), *sys.argv[1:]])
