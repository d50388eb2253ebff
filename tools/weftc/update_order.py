"""Rewrites function-order.tar.xz: the functions that weftc runs on ordinary kernels, for the linker to put together.

They are a small part of it. Scattered, they would bring most of the rest into memory with them. A stale list costs
only speed, so run this after a change of LLVM's version or of the passes in use:

    python3 tools/weftc/update_order.py build
"""

import argparse
import io
import os
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SMALL_KERNEL = "kernel void fill(global int *out) { out[get_global_id(0)] = get_global_id(0); }"
TYPICAL = ["row-norms", "photons", "breadth-first"]


def functions_run(weft: Path, source: Path, scratch: Path) -> list[str]:
    """Each request's functions, in the order of the requests. weftc is killed at the end, so dump at each reply."""
    callgrind = ["valgrind", "-q", "--tool=callgrind", "--trace-children=yes", "--dump-before=sendmsg", "--demangle=no"]
    callgrind += ["--compress-strings=no", "--separate-recs=1", f"--callgrind-out-file={scratch}/dump.%p"]
    environment = os.environ | {"WEFT_CACHE_SIZE": "0"}
    subprocess.run([*callgrind, weft, "build", source, "--explain"], env=environment, capture_output=True, check=True)
    names = []
    for dump in sorted(scratch.glob("dump.*"), key=lambda path: (len(path.name), path.name)):
        text = dump.read_text()
        if re.search(r"^cmd: .*weftc", text, re.MULTILINE):
            names += sorted(set(re.findall(r"^c?fn=([\w.$]+)$", text, re.MULTILINE)))
        dump.unlink()
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path)
    weft = parser.parse_args().build / "bin/weft"
    names = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "small.cl").write_text(SMALL_KERNEL)
        for source in [scratch / "small.cl", *(HERE.parent / "bench/kernels" / f"{name}.cl" for name in TYPICAL)]:
            print(source, flush=True)
            names += functions_run(weft, source, scratch)

    text = "".join(f"{name}\n" for name in dict.fromkeys(names)).encode()
    with tarfile.open(HERE / "function-order.tar.xz", "w:xz") as archive:
        member = tarfile.TarInfo("function-order.txt")
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text))


if __name__ == "__main__":
    main()
