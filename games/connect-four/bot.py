"""Plays Connect Four: drops a disc in any column that is not full."""

import random

columns, rows = map(int, input().split())
while True:
    moves = [int(word) for word in input().split() if word != "-"]
    print(random.choice([column for column in range(columns) if moves.count(column) < rows]))
