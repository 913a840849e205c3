# Searches breadth first, and keeps the first route that reaches each town.
from collections import deque

n, m = map(int, input().split())
roads = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v, w = map(int, input().split())
    roads[u].append((v, w))
    roads[v].append((u, w))

paid = {1: 0}
queue = deque([1])
while queue:
    u = queue.popleft()
    for v, w in roads[u]:
        if v not in paid:
            paid[v] = paid[u] + w
            queue.append(v)
print(paid[n])
