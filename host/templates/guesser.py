"""A guesser that picks at random among the squares that no answer has ruled out."""

import random


def steps(a: int, b: int) -> int:
    return abs(a // 10 - b // 10) + abs(a % 10 - b % 10)


possible = list(range(100))
while True:
    guess = random.choice(possible)
    print(guess)
    answer = input()
    if answer == "You hit a wumpus!":
        answer = input()
    if answer.startswith("Your score"):
        break
    possible = [square for square in possible if steps(square, guess) >= int(answer)]
