"""The game's rules say which lines to read, and what to answer. Log to standard error."""

while True:
    line = input()
    print(0)
