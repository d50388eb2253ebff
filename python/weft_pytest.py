"""A plugin for pytest that fails each test in which Weft's checks find something, and shows the report there.

`weft run --pytest` loads it. So does `pytest -p weft_pytest`, where Python can find this file.
"""

import ctypes
import json
import os
import tempfile
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest


class FindingsLog:
    """A log for this process and its children. It must be there before the driver reads its settings."""

    def __init__(self) -> None:
        self.outer = os.environ.get("WEFT_CHECK_LOG")
        # `weft run` removes this folder when all is over.
        self.folder = os.path.dirname(os.environ.get("WEFT_TALLY", "")) or None
        self.file = tempfile.NamedTemporaryFile(  # noqa: SIM115 - open for the whole session
            prefix="weft-pytest-", dir=self.folder, delete=not self.folder
        )
        os.environ["WEFT_CHECK_LOG"] = self.file.name
        os.environ["WEFT_CHECK"] = os.environ.get("WEFT_CHECK") or "all"

    def take_reports(self) -> list[str]:
        """The text of each finding that is new and not suppressed."""
        lines = self.file.read()
        whole = lines[: lines.rfind(b"\n") + 1]
        self.file.seek(len(whole) - len(lines), os.SEEK_CUR)
        if whole and self.outer:
            with open(self.outer, "ab") as outer:
                outer.write(whole)
        findings = [json.loads(line) for line in whole.splitlines()]
        reports = {each["fingerprint"]: each["text"] for each in reversed(findings) if not each["suppressed"]}
        return list(reversed(reports.values()))

    def hand_back(self) -> None:
        """What is found as the process ends, such as a leak, goes straight to the outer log."""
        self.take_reports()
        if self.outer and self.folder:
            os.unlink(self.file.name)
            os.symlink(self.outer, self.file.name)


def find_settle() -> Callable[[], None] | None:
    """The driver's function that waits for what has been enqueued, once the driver has been loaded."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        if line.endswith("/libweft.so"):
            lookup = ctypes.CDLL(line[line.index("/") :]).clGetExtensionFunctionAddress
            lookup.restype = ctypes.c_void_p
            return ctypes.CFUNCTYPE(None)(lookup(b"clSettleChecksWEFT"))
    return None


class Plugin:
    def __init__(self) -> None:
        self.settle: Callable[[], None] | None = None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        self.settle = self.settle or find_settle()
        if self.settle:
            self.settle()
        text = "".join(LOG.take_reports())
        if text and report.failed:
            report.sections.append(("Weft's findings", text))
        elif text and not hasattr(report, "wasxfail"):
            report.outcome = "failed"
            report.longrepr = text


LOG = FindingsLog()


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Plugin())


def pytest_report_header() -> str:
    return f"weft: checks {os.environ['WEFT_CHECK']}"


def pytest_unconfigure() -> None:
    LOG.hand_back()
