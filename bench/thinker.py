"""A guesser that first thinks: a search with sets, a memo with tuple keys, and plain arithmetic."""


def queens(row: int, columns: set[int], rising: set[int], falling: set[int]) -> int:
    free = [c for c in range(9) if not (c in columns or row + c in rising or row - c in falling)]
    ways = (queens(row + 1, columns | {c}, rising | {row + c}, falling | {row - c}) for c in free)
    return 1 if row == 9 else sum(ways)


def think() -> int:
    paths = {(0, 0): 1}
    for x in range(400):
        for y in range(400):
            paths[x, y] = (
                paths.get((x, y), paths.get((x - 1, y), 0) + paths.get((x, y - 1), 0)) % 997
            )
    total = 0
    for step in range(500_000):
        total = (total * 31 + step) % 1_000_003
    return queens(0, set(), set(), set()) + paths[399, 399] + total


for _ in range(3):
    think()
for square in range(100):
    print(square)
