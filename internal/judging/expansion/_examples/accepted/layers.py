# A flat board with a border, and only the players who can still move.
def main():
    n, m, p = map(int, input().split())
    speeds = list(map(int, input().split()))
    width = m + 1
    text = "#" * width + "".join(input() + "#" for _ in range(n)) + "#" * width
    free = [cell == "." for cell in text]
    frontiers = [[] for _ in speeds]
    for at, cell in enumerate(text):
        if cell > "0":
            frontiers[int(cell) - 1].append(at)
    totals = [len(frontier) for frontier in frontiers]
    moving = list(range(p))
    while moving:
        for i in moving:
            for _ in range(speeds[i]):
                layer = []
                for at in frontiers[i]:
                    for to in (at - width, at - 1, at + 1, at + width):
                        if free[to]:
                            free[to] = False
                            layer.append(to)
                frontiers[i] = layer
                totals[i] += len(layer)
                if not layer:
                    break
        moving = [i for i in moving if frontiers[i]]
    print(*totals)


main()
