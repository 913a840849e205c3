# Never lets a stretch go on from the first day.
input()
best, *profits = map(int, input().split())
ending_here = 0
for profit in profits:
    ending_here = profit + max(ending_here, 0)
    best = max(best, ending_here)
print(best)
