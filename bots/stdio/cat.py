"""A cat for a tournament, or for `ratrace judge fluffy-cat -- python3 cat.py`.

It keeps every position that fits the distances, and chases a random one.
"""

import math
import random

STEPS = {"R": 1 + 0j, "L": -1 + 0j, "U": 1j, "D": -1j}


def length2(offset: complex) -> int:
    return round(offset.real**2 + offset.imag**2)


def ask(letters: str) -> int:
    print(len(letters), letters, flush=True)
    return int(input())


def main() -> None:
    distance2 = ask("")
    reach = math.isqrt(distance2)
    rim = (complex(x, math.isqrt(distance2 - x * x)) for x in range(-reach, reach + 1))
    candidates = {p for q in rim if length2(q) == distance2 for p in (q, q.conjugate())}
    while distance2:
        goal, cat, letters = random.choice(list(candidates)), 0j, ""
        while cat != goal and len(letters) < 2:
            _, letter = min((length2(goal - cat - step), name) for name, step in STEPS.items())
            cat, letters = cat + STEPS[letter], letters + letter
        distance2 = ask(letters)
        moved = (p - cat + step for p in candidates - {cat} for step in STEPS.values())
        candidates = {p for p in moved if length2(p) == distance2}


if __name__ == "__main__":
    main()
