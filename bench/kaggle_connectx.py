"""Prints the seconds that kaggle-environments takes for a game of connectx between random bots."""

import time

from kaggle_environments import make

GAMES = 40

game = make("connectx")
start = time.perf_counter()
for _ in range(GAMES):
    game.run(["random", "random"])
print((time.perf_counter() - start) / GAMES)
