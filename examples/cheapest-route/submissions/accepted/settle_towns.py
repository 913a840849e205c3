from heapq import heappop, heappush

n, m = map(int, input().split())
roads = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v, w = map(int, input().split())
    roads[u].append((v, w))
    roads[v].append((u, w))

cheapest = {}
offers = [(0, 1)]
while offers:
    paid, u = heappop(offers)
    if u not in cheapest:
        cheapest[u] = paid
        for v, w in roads[u]:
            heappush(offers, (paid + w, v))
print(cheapest[n])
