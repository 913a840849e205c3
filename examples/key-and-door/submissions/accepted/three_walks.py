# Either walks straight to the exit past no door, or walks to the key and from there to the exit.
from collections import deque
from math import inf

r, c = map(int, input().split())
maze = {(y, x): cell for y in range(r) for x, cell in enumerate(input())}


def walk(start, goal, blocked):
    steps = {at: 0 for at in maze if maze[at] == start}
    queue = deque(steps)
    while queue:
        y, x = at = queue.popleft()
        if maze[at] == goal:
            return steps[at]
        for to in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
            if to not in steps and maze.get(to, "#") not in blocked:
                steps[to] = steps[at] + 1
                queue.append(to)
    return inf


best = min(walk("S", "E", "#D"), walk("S", "K", "#D") + walk("K", "E", "#"))
print(best if best < inf else -1)
