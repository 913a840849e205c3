import atexit, os, random, sys, threading, time

runs = globals().get("runs", 0) + 1
print(runs, __name__, sys.argv, sys.path[0])
word = input()
if word == "close":
    sys.stdout.close()
elif word == "unflushed":
    out = open(1, "w", closefd=False)
    out.write("x")
elif word == "finalizer":
    kept = type("Noisy", (), {"__del__": lambda self, write=os.write: write(1, b"freed")})()
elif word == "redirected":
    sys.stdout = sys.stderr
elif word == "done":
    print("unfinished", end="")
    sys.exit()
elif word == "crash":
    [][0]
elif word == "thread":
    threading.Thread(target=lambda: (time.sleep(0.02), print("late"))).start()
    atexit.register(print, "last")
elif word == "descriptor":
    print(open("/dev/stdin").read())
elif word == "exit":
    exit(3)
elif word == "signal":
    os.abort()
elif word == "file":
    open("note", "w").close()
elif word == "leak":
    print(os.listdir())
    os.path.lexists("seen") or os.symlink(".", "seen")
