"""Plays Nim at random."""

import random

while True:
    heaps = [int(word) for word in input().split()]
    heap = random.choice([heap for heap, size in enumerate(heaps) if size > 0])
    print(heap, random.randint(1, heaps[heap]))
