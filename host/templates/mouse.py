"""A mouse that steps away from the cat along one axis or the other, at random."""

import random

while True:
    cat_x, cat_y, x, y = map(int, input().split())
    print(random.choice(["R" if x >= cat_x else "L", "U" if y >= cat_y else "D"]))
