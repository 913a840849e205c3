# Runs a program on one input after another, as the sandbox's Series asks. Each input gets a fork, so nothing lasts.
import gc
import os
import sys

REQUEST_FD, REPLY_FD = 30, 31


def import_libraries(code, folder):
    """Imports once what the program would import each time. Its own modules may read the input, and so must wait."""
    own = {name.partition(".")[0] for name in os.listdir(folder)}
    import opcode

    for operation, argument in zip(code.co_code[::2], code.co_code[1::2]):
        name = code.co_names[argument] if operation == opcode.opmap["IMPORT_NAME"] else ""
        if name and name.partition(".")[0] not in own:
            try:
                __import__(name)
            except Exception:
                pass  # The program will meet this error itself.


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
with open(sys.argv[0], "rb") as source:
    code = compile(source.read(), sys.argv[0], "exec")
import_libraries(code, sys.path[0])
# A fork that searched these objects for garbage would have to copy them all. PyPy cannot freeze.
getattr(gc, "freeze", gc.collect)()
serve()
# This module must outlive its place in sys.modules. The program's must not, or its files would stay open at the end.
runner, sys.modules["__main__"] = sys.modules["__main__"], type(sys)("__main__")
vars(sys.modules["__main__"]).update(__file__=sys.argv[0], __builtins__=__builtins__)
# The program's own code is two calls deeper than usual.
sys.setrecursionlimit(sys.getrecursionlimit() + 2)
exec(code, vars(sys.modules["__main__"]))
