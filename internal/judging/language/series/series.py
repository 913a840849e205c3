# Runs a program on one input after another, as the sandbox's Series asks. Each input gets a fork, so nothing lasts.
import atexit
import dis
import gc
import os
import sys

REQUEST_FD, REPLY_FD = 30, 31


def compile_file(path):
    with open(path, "rb") as source:
        return compile(source.read(), path, "exec")


def import_libraries(folder):
    """Imports once what the program would import each time. Its own modules may read the input, and so must wait."""
    own = {name.partition(".")[0] for name in os.listdir(folder)}
    for name in own:
        try:
            for instruction in dis.get_instructions(compile_file(f"{folder}/{name}.py")):
                if instruction.opname == "IMPORT_NAME" and instruction.argval.partition(".")[0] not in own:
                    __import__(instruction.argval)
        except Exception:
            pass  # It is no module, or the program will meet this error itself.


def skip_teardown():
    """Freeing every object takes most of a short run. Only a finalizer could tell, such as that of a file left open."""
    if not succeeded or any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))):
        return
    if sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__ and not sys.stdout.closed and not sys.stderr.closed:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


def serve():
    """Returns only in a fork."""
    status = 0
    while os.write(REPLY_FD, bytes([status])) and os.read(REQUEST_FD, 1):
        if os.fork() == 0:
            return os.closerange(REQUEST_FD, REPLY_FD + 1)
        ending = os.wait()[1]
        if not os.WIFEXITED(ending):
            break
        status = os.WEXITSTATUS(ending)
    os._exit(1)


del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
code, succeeded = compile_file(sys.argv[0]), False
# PyPy cannot freeze, and so cannot tell the program's objects from its own.
if hasattr(gc, "freeze"):
    # What is registered first runs last: after the program's threads have ended, and after its own handlers.
    atexit.register(skip_teardown)
import_libraries(sys.path[0])
# A fork that searched these objects for garbage would have to copy them all.
getattr(gc, "freeze", gc.collect)()
serve()
# This module must outlive its place in sys.modules. The program's must not, or its files would stay open at the end.
runner, sys.modules["__main__"] = sys.modules["__main__"], type(sys)("__main__")
vars(sys.modules["__main__"]).update(__file__=sys.argv[0], __builtins__=__builtins__)
# The program's own code is two calls deeper than usual.
sys.setrecursionlimit(sys.getrecursionlimit() + 2)
try:
    exec(code, vars(sys.modules["__main__"]))
    succeeded = True
except SystemExit as leaving:
    succeeded = leaving.code is None or type(leaving.code) is int and leaving.code == 0
    raise
