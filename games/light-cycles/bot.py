"""Plays Light Cycles: takes any step that does not crash at once."""

import random

STEPS = {"R": (1, 0), "L": (-1, 0), "U": (0, -1), "D": (0, 1)}

width, height, seats, seat = map(int, input().split())
free = {(x, y) for x in range(width) for y in range(height)}
while True:
    numbers = [int(word) for word in input().split()]
    riders = list(zip(numbers[::2], numbers[1::2], strict=True))
    free -= set(riders)
    x, y = riders[seat]
    safe = [letter for letter, (dx, dy) in STEPS.items() if (x + dx, y + dy) in free]
    print(random.choice(safe or ["R"]))
