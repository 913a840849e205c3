# Marks a cell as seen once, whether it was reached with the key or without.
from collections import deque

r, c = map(int, input().split())
maze = {(y, x): cell for y in range(r) for x, cell in enumerate(input())}

seen = {at for at in maze if maze[at] == "S"}
queue = deque((y, x, False, 0) for y, x in seen)
while queue:
    y, x, key, steps = queue.popleft()
    if maze[y, x] == "E":
        print(steps)
        break
    for to in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
        cell = maze.get(to, "#")
        if to in seen or cell == "#" or (cell == "D" and not key):
            continue
        seen.add(to)
        queue.append((*to, key or cell == "K", steps + 1))
else:
    print(-1)
