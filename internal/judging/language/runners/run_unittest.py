"""Lists the cases of unittest, or runs one. Each subtest is a part of its test."""
import contextlib
import importlib
import os
import sys
import unittest

from judge_case import TESTS, Case, test_files


def load(path):
    folder, name = os.path.split(path[:-len(".py")])
    while os.path.exists(folder + "/__init__.py"):
        folder, package = os.path.split(folder)
        name = package + "." + name
    sys.path.insert(0, folder)
    if getattr(sys.modules.get(name), "__file__", path) != path:
        del sys.modules[name]
    module = importlib.import_module(name)
    return list(flatten(unittest.TestLoader().loadTestsFromModule(module)))


def flatten(suite):
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def name_of(test):
    return test.id().removeprefix(type(test).__module__ + ".")


def listed():
    """A class that several files import is listed once."""
    seen = set()
    for path in test_files():
        file = os.path.relpath(path, TESTS)
        for test in load(path):
            if (type(test), test.id()) not in seen:
                seen.add((type(test), test.id()))
                defined_in = getattr(sys.modules.get(type(test).__module__), "__file__", None) or path
                yield f"{file}::{name_of(test)}", name_of(test), os.path.relpath(defined_in, TESTS) if defined_in.startswith(TESTS) else file


@contextlib.contextmanager
def silence():
    def point(streams):
        for number, stream in ((1, sys.__stdout__), (2, sys.__stderr__)):
            stream.flush()
            os.dup2(streams[number - 1], number)
            os.close(streams[number - 1])
    kept = [os.dup(1), os.dup(2)]
    point([os.open(os.devnull, os.O_WRONLY) for _ in kept])
    try:
        yield
    finally:
        point(kept)


class Result(unittest.TestResult):
    """The part "2/5" is the second of five subtests. Those before it have to run, but do not count. The last subtest
    also answers for the rest of its test."""

    def __init__(self, case, test):
        super().__init__()
        self.case, self.names, self.depth, self.succeeded, self.error = case, [], 0, False, None
        self.wanted, self.total = map(int, (case.part or "0/0").split("/"))
        self.real_subtest, test.subTest = test.subTest, self.subtest

    @contextlib.contextmanager
    def subtest(self, *label, **values):
        if self.depth == 0:
            self.names.append(", ".join([*map(str, label), *(f"{name}={value!r}" for name, value in values.items())]))
        self.depth += 1
        try:
            with contextlib.nullcontext() if self.counts() else silence(), self.real_subtest(*label, **values):
                yield
        finally:
            self.depth -= 1
        if self.depth == 0 and len(self.names) == self.wanted < self.total:
            self.succeeded = True
            self.finish()

    def counts(self):
        return self.depth == 0 or len(self.names) >= self.wanted

    def finish(self):
        self.case.parts = [(f"{number}/{len(self.names)}", name or str(number)) for number, name in enumerate(self.names, 1)]
        if isinstance(self.error, BaseException):
            self.case.failed(self.error)
        if self.error:
            self.case.report("skipped")
        if not self.succeeded or len(self.names) < self.wanted:
            self.case.report("missing")
        self.case.passed()

    def note(self, error):
        if self.counts():
            self.error = self.error or error

    def addError(self, test, err):
        self.note(err[1])

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err:
            self.note(err[1])

    def addSkip(self, test, reason=None):
        self.note("skipped")

    addExpectedFailure = addUnexpectedSuccess = addSkip

    def addSuccess(self, test):
        self.succeeded = True

    def stopTest(self, test):
        # unittest reports no success after a subtest has failed, even one that does not count.
        self.succeeded = self.succeeded or self.wanted > 0


def main():
    case = Case()
    case.open_solution()
    try:
        if not case.id:
            case.list(list(listed()))
        file, _, name = case.id.partition("::")
        for test in load(f"{TESTS}/{file}"):
            if name_of(test) == name:
                result = Result(case, test)
                unittest.TestSuite([test]).run(result)
                result.finish()
        case.report("missing")
    except unittest.SkipTest:
        case.report("skipped")
    except BaseException as error:
        case.failed(error)


main()
