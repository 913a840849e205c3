# Casts four rays from every castle.
n, m, p = map(int, input().split())
speed = dict(enumerate(map(int, input().split()), 1))
board = {(r, c): cell for r in range(n) for c, cell in enumerate(input())}


def castles(player):
    return [place for place, cell in board.items() if cell == str(player)]


def around(r, c):
    return [place for place in ((r, c - 1), (r, c + 1), (r - 1, c), (r + 1, c)) if place in board]



def turn(player):
    for r, c in castles(player):
        for dr, dc in ((0, -1), (1, 0), (0, 1), (-1, 0)):
            for step in range(1, speed[player] + 1):
                place = (r + dr * step, c + dc * step)
                if board.get(place) not in (".", str(player)):
                    break
                board[place] = str(player)


while True:
    before = dict(board)
    for player in speed:
        turn(player)
    if board == before:
        break
print(*(len(castles(player)) for player in speed))
