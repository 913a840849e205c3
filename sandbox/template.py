# Makes this Python a template, as doc.go describes. Python runs it as the last part of its start-up, and only a confined
# fork ever gets to its end. That fork goes on to run the program, exactly as a new Python would.
import os
import sys

REQUEST_FD, CONTROL_FD, MAX_FDS, MAX_PLAN_BYTES = 3, 4, 8, 128 << 10
WORD, STEP_WORDS, ENDING_BYTES, EVENT_FAILED, STEP_FORK = 8, 8, 152, 1, -2
MAX_BLOCKS_SEARCHED = 50000


def fail(step, errno):
    try:
        os.write(CONTROL_FD, b"".join(word.to_bytes(WORD, sys.byteorder, signed=True) for word in (EVENT_FAILED, step, errno, 0, 0, 0)))
    finally:
        os._exit(1)


def can_be_forked():
    """A fork would lose other threads, and would share open files and shared memory with every other fork."""
    with open("/proc/self/maps", "rb") as maps:
        shares_memory = any(line.split()[1] in (b"rw-s", b"rwxs") for line in maps)
    # Listing the descriptors takes one more.
    return not shares_memory and len(os.listdir("/proc/self/task")) == 1 and len(os.listdir("/proc/self/fd")) == REQUEST_FD + 2


def serve():
    import _signal, _socket, atexit, ctypes, gc

    if not can_be_forked():
        os._exit(1)
    libc = ctypes.CDLL(None, use_errno=True)
    syscall, wait4, write = libc.syscall, libc.wait4, libc.write
    syscall.restype, syscall.argtypes = ctypes.c_long, [ctypes.c_long] * 7
    # How a run ended stays out of Python's objects, whose remains a later fork could read.
    ending, wait4.restype = ctypes.create_string_buffer(ENDING_BYTES), None
    plan = ctypes.create_string_buffer(MAX_PLAN_BYTES)
    words = memoryview(plan).cast("B").cast("q")
    requests = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, REQUEST_FD)

    def follow(steps, first, end):
        for index in range(first, end):
            *args, number, into = steps[index * STEP_WORDS:(index + 1) * STEP_WORDS]
            result = syscall(number, *args)
            if result < 0:
                fail(index, ctypes.get_errno())
            if into >= 0 and result != into:
                os.dup2(result, into)
                os.close(result)

    # At exit Python searches all of its objects for garbage, which in a fork also copies them. Freezing skips those that exist
    # now, and nothing can tell, unless the program's own objects have finalizers: a file that it never closed, say.
    def thaw_if_it_matters():
        if sys.getallocatedblocks() - frozen_blocks > MAX_BLOCKS_SEARCHED or any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))):
            gc.unfreeze()

    # An older Python forgets this handler if the program imports atexit anew.
    if sys.version_info >= (3, 10):
        atexit.register(thaw_if_it_matters)
        gc.freeze()
    frozen_blocks = sys.getallocatedblocks()
    _signal.alarm(0)
    requests.send(b"\0")
    while requests.recvmsg_into([plan], _socket.CMSG_SPACE(MAX_FDS * 4))[0]:
        _, _, ending_fd, steps_at, program_step, step_count, pointers_at, pointer_count = words[:8]
        for offset in words[pointers_at // WORD:][:pointer_count]:
            words[offset // WORD] += ctypes.addressof(plan)
        steps = words[steps_at // WORD:][:step_count * STEP_WORDS].tolist()
        follow(steps, 0, program_step)
        if os.fork() == 0:
            requests.detach()
            return follow(steps, program_step, step_count)
        os.closerange(CONTROL_FD, ending_fd)
        os.closerange(ending_fd + 1, CONTROL_FD + MAX_FDS)
        wait4(-1, ending, 0, ctypes.byref(ending, WORD))
        write(ending_fd, ending, ENDING_BYTES)
        ctypes.memset(ending, 0, ENDING_BYTES)
        os.close(ending_fd)
    os._exit(0)


def become_the_program(modules_at_start):
    for name in set(sys.modules) - modules_at_start:
        del sys.modules[name]
    for folder in os.environ["PYTHONPATH"].split(":"):
        sys.path_importer_cache.pop(folder, None)
        # Such a file would have stood in for a module during the start-up, so that has to be done again.
        if os.path.isdir(folder) and any(name.partition(".")[0] in modules_at_start for name in os.listdir(folder)):
            with open("/proc/self/cmdline", "rb") as command_line:
                os.execv(sys.executable, command_line.read().split(b"\0")[:-1])


modules_at_start = set(sys.modules)
try:
    serve()
except BaseException:
    # Python would report the error and go on, with no confinement.
    fail(STEP_FORK, 0)
become_the_program(modules_at_start)
# This finds the module of that name that the installation has, or else raises the error that Python expects.
this_module = sys.modules.pop(__name__)
__import__(__name__)
