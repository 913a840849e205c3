# Calls a student's code as the input says, and writes the results as JSON. The judge adds a call of run at the end.
import sys

# The student's own files may have the names of library modules.
student_folders = [folder for folder in sys.path if folder.startswith("/program")]
sys.path = [folder for folder in sys.path if folder not in student_folders]
import io
import json
import os


def argument(kind, value):
    if value is None:
        return None
    if kind[0] == "optional":
        return argument(kind[1], value)
    if kind[0] == "tuple":
        return tuple(argument(part, item) for part, item in zip(kind[1:], value))
    if kind[0] in ("list", "row"):
        items = value if kind[1][0] in ("int", "long", "bool", "str") else [argument(kind[1], item) for item in value]
        return items if kind[0] == "list" else tuple(items)
    return float(value) if kind[0] == "float" else value


def result(kind, value):
    """Gives the value as JSON can hold it. Anything else is foreign, and is shown as Python writes it."""
    if kind[0] == "optional":
        kind = kind[1]
    if type(value).__module__ == "numpy" and getattr(value, "ndim", 1) == 0:
        value = value.item()
    if kind[0] == "float" and isinstance(value, int) and 53 < value.bit_length() < 1024:
        value = float(value)
    if value is None or isinstance(value, (bool, str)) or isinstance(value, int) and value.bit_length() <= 64:
        return value
    if isinstance(value, float) and value - value == 0:
        return value
    if isinstance(value, tuple) and kind[0] == "tuple" and len(value) == len(kind) - 1:
        return [result(part, item) for part, item in zip(kind[1:], value)]
    if isinstance(value, list) and kind[0] == "list" or isinstance(value, tuple) and kind[0] == "row":
        return [result(kind[1], item) for item in value]
    try:
        return {"foreign": repr(value)[:2000]}
    except Exception:
        return {"foreign": "<%s>" % type(value).__name__}


def show_without_driver(kind, error, trace):
    first = trace
    while first and not (first.tb_frame.f_code.co_filename.startswith("/program/") and "judge_driver" not in first.tb_frame.f_code.co_filename
                         and "/." not in first.tb_frame.f_code.co_filename):
        first = first.tb_next
    sys.__excepthook__(kind, error.with_traceback(first or trace), first or trace)


class NoInput(io.RawIOBase):
    def readable(self):
        return True

    def fileno(self):
        return 0

    def readinto(self, _):
        raise EOFError("EOF when reading a line")


def owner_in(module, name):
    """Gives what has the function. That may be a class Solution, which Java needs and practice sites ask for."""
    if not hasattr(module, name) and hasattr(getattr(module, "Solution", None), name):
        return module.Solution()
    return module


def load(path, name):
    """Students leave lines that try their code on typed input. The file is run only as far as those, as main is elsewhere."""
    module = type(sys)(os.path.basename(path)[:-len(".py")])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    sys.path[:0] = [os.path.dirname(path)] + student_folders
    sys.stdin = io.TextIOWrapper(io.BufferedReader(NoInput()))
    try:
        with open(path, "rb") as source:
            exec(compile(source.read(), path, "exec"), vars(module))
    except (EOFError, SystemExit):
        if not hasattr(owner_in(module, name), name):
            raise
    sys.stdin = sys.__stdin__
    return owner_in(module, name)


def run(plan):
    plan = json.loads(plan)
    calls = json.loads(sys.stdin.buffer.read())
    # From here on, whatever the student prints goes to standard error.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout.reconfigure(line_buffering=True)
    sys.excepthook = show_without_driver
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

    def write(text):
        results.write(text.encode("utf-8", "replace") + b"\n")
        results.flush()

    owner = load("/program/" + plan["file"], plan["functions"][0]["written"])
    functions = {function["name"]: function for function in plan["functions"]}
    if not plan["sequence"]:
        calls = [[plan["functions"][0]["name"]] + calls]
    for index, (name, *values) in enumerate(calls):
        function = functions[name]
        target = getattr(owner, function["written"], None)
        if not callable(target):
            write(("missing " if not hasattr(owner, function["written"]) else "uncallable ") + name)
            return
        given = [argument(kind, item) for kind, item in zip(function["parameters"], values)]
        value = target(*given)
        if function["changed"] >= 0:
            value = given[function["changed"]]
        if function["constructs"]:
            owner = value
        start = "" if not plan["sequence"] else "," if index else "["
        write(start + encode(result(function["result"], value) if function["result"] else None))
    if plan["sequence"]:
        write("]")
