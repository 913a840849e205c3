# Keeps all castles in one queue, in reading order.
n, m, p = map(int, input().split())
speed = dict(enumerate(map(int, input().split()), 1))
board = {(r, c): cell for r in range(n) for c, cell in enumerate(input())}


def castles(player):
    return [place for place, cell in board.items() if cell == str(player)]


def around(r, c):
    return [place for place in ((r, c - 1), (r, c + 1), (r - 1, c), (r + 1, c)) if place in board]



queue = [place for place, cell in board.items() if cell.isdigit()]


while queue:
    player = board[queue[0]]
    layer = []
    while queue and board[queue[0]] == player:
        layer.append(queue.pop(0))
    for _ in range(min(speed[int(player)], n * m)):
        layer = list(dict.fromkeys(to for place in layer for to in around(*place) if board[to] == "."))
        board.update(dict.fromkeys(layer, player))
    queue += layer
print(*(len(castles(player)) for player in speed))
