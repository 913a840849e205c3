"""Lists the cases of pytest, or runs one."""
import io
import os
import sys

import pytest

from judge_case import TESTS, Case, one_line, test_files


def unwrapped(error):
    """pytest's own error for a file that cannot be imported quotes that file."""
    while type(error).__name__ in ("CollectError", "ConftestImportFailure") and (error.__cause__ or error.__context__):
        error = error.__cause__ or error.__context__
    return error


class Plugin:
    def __init__(self, case):
        self.case, self.passed, self.streams = case, False, (sys.stdout, sys.stderr)

    def restore_streams(self):
        sys.stdout, sys.stderr = self.streams

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self):
        outcome = yield
        if outcome.excinfo:
            self.case.failed(unwrapped(outcome.excinfo[1]))

    def pytest_sessionstart(self):
        # By now pytest has taken the stream that it writes its own report to, and that report quotes the tests.
        self.restore_streams()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        if not self.case.id:
            self.case.list((item.nodeid, item.nodeid.partition("::")[2].replace("::", "."), item.nodeid.partition("::")[0]) for item in items)
        items[:] = [item for item in items if one_line(item.nodeid) == self.case.id][:1]

    def pytest_collectreport(self, report):
        if report.skipped and self.case.id:
            self.case.report("skipped")

    @pytest.hookimpl(tryfirst=True)
    def pytest_exception_interact(self, call):
        self.case.failed(unwrapped(call.excinfo.value))

    def pytest_keyboard_interrupt(self):
        self.case.report("ended")

    def pytest_internalerror(self, excinfo):
        self.case.failed(excinfo.value)

    def pytest_runtest_logreport(self, report):
        if report.skipped or hasattr(report, "wasxfail"):
            self.case.report("skipped")
        self.passed = self.passed or report.when == "call" and report.passed


def configuration():
    """Only the tests' own counts, and never one that came with a solution."""
    for name, section in (("pytest.ini", ""), ("pyproject.toml", "[tool.pytest"), ("tox.ini", "[pytest]"), ("setup.cfg", "[tool:pytest]")):
        if os.path.exists(f"{TESTS}/{name}"):
            with open(f"{TESTS}/{name}", encoding="utf-8", errors="replace") as file:
                if section in file.read():
                    return f"{TESTS}/{name}"
    return os.devnull


def main():
    case = Case()
    plugin = Plugin(case)
    case.open_solution()
    files = [f"{TESTS}/{case.id.partition('::')[0]}"] if case.id else test_files()
    if not files:
        case.list([])
    sys.stdout, sys.stderr = io.StringIO(), io.StringIO()
    complaints = sys.stderr
    try:
        code = pytest.main([
            "-c", configuration(), "--rootdir", TESTS, "--confcutdir", TESTS, "-o", "addopts=", "--capture=no", "--tb=no",
            "-p", "no:cacheprovider", "-p", "no:faulthandler", *files,
        ], plugins=[plugin])
    except BaseException as error:
        case.failed(error)
    if code == 0 and plugin.passed:
        case.passed()
    case.report("missing", "" if case.id else complaints.getvalue())


main()
