from itertools import accumulate

input()
totals = list(accumulate(map(int, input().split())))
lowest_before = accumulate([0] + totals, min)
print(max(total - lowest for total, lowest in zip(totals, lowest_before)))
