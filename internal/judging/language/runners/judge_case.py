"""What the runners of unittest and pytest share. unitcase.go describes how a runner talks to the judge."""
import importlib.machinery
import importlib.util
import io
import os
import re
import sys
import traceback
import types
import unittest
import warnings

RUNNER = os.path.dirname(os.path.abspath(__file__))
PROGRAM = os.path.dirname(RUNNER)
TESTS = PROGRAM + "/unit_tests"
RESULT = "/tmp/.judge-result"
FIELD = "\x1f"
MAX_PARTS = 100


def read_list(name):
    with open(RUNNER + "/" + name, encoding="utf-8") as file:
        return file.read().splitlines()


def read_text(path):
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def one_line(text):
    return re.sub(r"[\x00-\x1f]", " ", text)


def folders_under(top):
    """Lists the folders that modules may be imported from, which are those that are no packages."""
    found = [top]
    for folder, inner, _ in os.walk(top):
        inner[:] = sorted(name for name in inner if name[0] != "." and folder + "/" + name != TESTS)
        found += [folder + "/" + name for name in inner if not os.path.exists(f"{folder}/{name}/__init__.py")]
    return found


def test_files():
    """Lists the files that define tests, whatever their names."""
    paths = sorted(f"{folder}/{name}" for folder, _, names in os.walk(TESTS) for name in names if name.endswith(".py"))
    defines_tests = re.compile(r"(?m)^\s*(?:async\s+)?def\s+test|^\s*class\s+(?:Test|\w+\(.*Test)")
    return [path for path in paths if os.path.basename(path) not in ("conftest.py", "__init__.py") and defines_tests.search(read_text(path))]


def is_solution(path):
    return path.startswith(PROGRAM + "/") and not path.startswith((TESTS + "/", RUNNER + "/"))


class SolutionFinder:
    """Imports the solution's modules. One hides a module of the library or the tests only if the problem expects its name."""

    def __init__(self, stand_ins):
        self.folders, self.stand_ins = folders_under(PROGRAM), stand_ins
        self.expected = {os.path.splitext(path.split("/")[0])[0] for path in read_list("expected.list")}
        self.tests = "\n".join(read_text(f"{folder}/{name}") for folder, _, names in os.walk(TESTS) for name in names if name.endswith(".py"))

    def find_spec(self, name, path=None, target=None):
        find = importlib.machinery.PathFinder.find_spec
        if path is not None:
            return self.stand_in(name) if path == [] else None
        own = find(name, self.folders)
        other = find(name, [folder for folder in sys.path if os.path.abspath(folder) not in self.folders])
        if own and (name in self.expected or not other or not other.origin):
            return own
        return other or self.lost_package(name) or self.stand_in(name)

    def lost_package(self, name):
        """Gives back the one folder around all of a solution, such as src, which is taken off when it is uploaded."""
        inner = re.findall(rf"\b(?:from|import)\s+{name}(?:\.|\s+import\s+)(\w+)", self.tests)
        if inner and os.path.exists(PROGRAM + "/__init__.py"):
            return importlib.util.spec_from_file_location(name, PROGRAM + "/__init__.py")
        if any(os.path.exists(f"{PROGRAM}/{module}.py") or os.path.isdir(f"{PROGRAM}/{module}") for module in inner):
            spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [PROGRAM]
            return spec
        return None

    def stand_in(self, name):
        """Lets the tests be listed when there is no solution for them to import."""
        if self.stand_ins and re.search(rf"\b(?:from|import)\s+(?:\w+,\s*)*{re.escape(name)}\b", self.tests):
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        from unittest import mock

        def anything(name):
            if name.startswith("_") or name.startswith("pytest"):
                raise AttributeError(name)
            return mock.MagicMock()
        module.__getattr__ = anything


def causes(error):
    """Lists an error and those that led to it, the first cause last."""
    chain = []
    while error is not None and len(chain) < 10:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain


def describe(error):
    """Gives an error's own words, and no line of the tests, since a hidden case may share that line."""
    if isinstance(error, SyntaxError) and not is_solution(error.filename or ""):
        return f"SyntaxError: {error.msg}"
    return "".join(traceback.format_exception_only(type(error), error)).replace(PROGRAM + "/", "").strip()


def solution_frames(error):
    return [frame for frame in traceback.extract_tb(error.__traceback__) if is_solution(frame.filename)]


class Case:
    """The case that the judge asked for. Every method that reports on it ends the process."""

    def __init__(self):
        request = b"".join(iter(lambda: os.read(0, 1 << 16), b"")).decode().split("\n")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.id, _, self.part = request[0].partition("\t")
        self.parts = []
        self._proof = request[1] if len(request) > 1 else "passed"
        self._streams = sys.stdout, sys.stderr
        self._open, self._exit = io.open, os._exit
        self._checks = {name: value for name, value in vars(unittest.TestCase).items() if isinstance(value, types.FunctionType)}
        # A warning would quote a line of the tests.
        warnings.formatwarning = lambda message, category, *_, **__: f"{category.__name__}: {message}\n"
        # unittest takes this exception for the orderly end of a test.
        unittest.case._ShouldStop.__init__ = lambda *_: self.report("skipped")
        if sys.version_info >= (3, 14) and os.path.isdir(PROGRAM + "/.startup"):
            import multiprocessing
            multiprocessing.set_start_method("fork")

    def open_solution(self):
        """Makes the solution importable. The framework must have been imported by now."""
        finder = SolutionFinder(stand_ins="judge_no_solution.py" in read_list("expected.list"))
        for name in finder.expected:
            sys.modules.pop(name, None)
        sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), finder)
        sys.path[:1] = folders_under(TESTS)

    def list(self, cases):
        for fields in cases:
            os.write(1, ("\n" + FIELD + FIELD.join(map(one_line, fields)) + "\n").encode(errors="replace"))
        self.report(self._proof)

    def passed(self):
        if any(vars(unittest.TestCase).get(name) is not check for name, check in self._checks.items()):
            self.report("tampered")
        self.report(self._proof)

    def failed(self, error):
        chain = causes(error)
        text = "\n".join(dict.fromkeys(map(describe, reversed(chain))))
        thrown = next((cause for cause in reversed(chain) if solution_frames(cause)), None)
        if isinstance(chain[-1], SystemExit) and thrown:
            self.report("ended")
        if thrown is None or thrown is not error and isinstance(error, AssertionError):
            self.report("failed", text)
        frames = "".join(traceback.format_list(solution_frames(thrown)))
        self._streams[1].write(f"Traceback (most recent call last):\n{frames}{describe(thrown)}\n")
        self.report("threw", text, code=1)

    def report(self, outcome, text="", code=0):
        parts = "".join(f"{FIELD}{part}{FIELD}{one_line(name)[:100]}\n" for part, name in self.parts[:MAX_PARTS + 1])
        with self._open(RESULT, "w", encoding="utf-8", errors="replace") as file:
            file.write(f"{outcome}\n{parts}{text}")
        for stream in self._streams:
            try:
                stream.flush()
            except (OSError, ValueError):
                pass
        self._exit(code)
