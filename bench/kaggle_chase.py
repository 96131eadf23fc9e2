"""Prints the seconds that kaggle-environments takes for one round of an idle cat and a runner."""

import time
from typing import Any

from kaggle_environments import make, register

ROUNDS = 1_000
STEPS = {"R": (1, 0), "L": (-1, 0), "U": (0, 1), "D": (0, -1)}
SPECIFICATION = {
    "name": "chase",
    "agents": [2],
    "configuration": {"episodeSteps": ROUNDS + 1},
    "observation": {
        "distance2": {"type": "integer", "default": -1},
        "places": {"type": "array", "default": [0, 0, 1, 0]},
    },
    "action": {"type": "string", "default": ""},
    "reward": {"type": "number", "default": 0},
}


def interpreter(state: list[Any], environment: Any) -> list[Any]:
    """Plays a whole round in one step, which is the cheaper way for the framework."""
    if environment.done:
        return state
    cat, mouse = state
    places = list(mouse.observation.places)
    for offset, letters in ((0, cat.action), (2, mouse.action)):
        for letter in letters:
            places[offset] += STEPS[letter][0]
            places[offset + 1] += STEPS[letter][1]
    mouse.observation.places = places
    cat.observation.distance2 = (places[0] - places[2]) ** 2 + (places[1] - places[3]) ** 2
    if cat.observation.distance2 == 0:
        cat.status = mouse.status = "DONE"
    return state


def seconds_a_round() -> float:
    game = make("chase")
    start = time.perf_counter()
    steps = game.run([lambda _observation: "", lambda _observation: "R"])
    seconds = time.perf_counter() - start
    assert steps[-1][1].observation.places == [0, 0, ROUNDS + 1, 0]
    return seconds / ROUNDS


if __name__ == "__main__":
    renderers = {"renderer": lambda *_: "", "html_renderer": lambda *_: ""}
    register("chase", {"specification": SPECIFICATION, "interpreter": interpreter, **renderers})
    print(seconds_a_round())
