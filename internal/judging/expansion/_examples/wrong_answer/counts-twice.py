# Builds each layer as a list, and counts it before dropping repeats.
n, m, p = map(int, input().split())
speed = dict(enumerate(map(int, input().split()), 1))
board = {(r, c): cell for r in range(n) for c, cell in enumerate(input())}


def castles(player):
    return [place for place, cell in board.items() if cell == str(player)]


def around(r, c):
    return [place for place in ((r, c - 1), (r, c + 1), (r - 1, c), (r + 1, c)) if place in board]



count = {player: len(castles(player)) for player in speed}


def turn(player):
    for _ in range(speed[player]):
        layer = [to for place in castles(player) for to in around(*place) if board[to] == "."]
        if not layer:
            break
        count[player] += len(layer)
        board.update(dict.fromkeys(layer, str(player)))


while True:
    before = dict(board)
    for player in speed:
        turn(player)
    if board == before:
        break
print(*count.values())
