"""A cat that keeps its heading while the mouse gets nearer, and otherwise moves at random."""

import random

MOVES = ["RR", "RU", "UU", "UL", "LL", "LD", "DD", "DR", "R", "U", "L", "D"]

move, last_distance2 = random.choice(MOVES), 0
while True:
    print(len(move), move)
    distance2 = int(input())  # The squared distance to the mouse, after its step.
    if distance2 == 0:
        break
    if distance2 >= last_distance2:
        move = random.choice(MOVES)
    last_distance2 = distance2
