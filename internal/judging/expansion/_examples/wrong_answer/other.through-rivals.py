# Lets a path cross other players' castles.
n, m, p = map(int, input().split())
speed = dict(enumerate(map(int, input().split()), 1))
board = {(r, c): cell for r in range(n) for c, cell in enumerate(input())}


def castles(player):
    return [place for place, cell in board.items() if cell == str(player)]


def around(r, c):
    return [place for place in ((r, c - 1), (r, c + 1), (r - 1, c), (r + 1, c)) if place in board]


def reach(start, steps, passable="."):
    """Gives the distance of each cell within so many steps."""
    distance, queue = dict.fromkeys(start, 0), list(start)
    for place in queue:
        for to in around(*place):
            if distance[place] < steps and to not in distance and board[to] in passable:
                distance[to] = distance[place] + 1
                queue.append(to)
    return distance


def turn(player):
    for place in reach(castles(player), speed[player], ".123456789"):
        if board[place] == ".":
            board[place] = str(player)


while True:
    before = dict(board)
    for player in speed:
        turn(player)
    if board == before:
        break
print(*(len(castles(player)) for player in speed))
