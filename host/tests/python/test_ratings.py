"""Ratings against an independent library."""

import json
import math

import choix
import pytest

TOURNAMENT = """
[connect-four]
games = 15
ranking = "rating"
bots = ["builtin:gambler", "builtin:blocker", "left.js", "middle.js", "edges.js"]
"""


def ratings_by_choix(names, outcomes):
    """Every comparison counts twice, so that a tie can be one win each."""
    imaginary = len(names)
    data = [pair for bot in range(imaginary) for pair in [(bot, imaginary), (imaginary, bot)]]
    for (a, a_score), (b, b_score) in outcomes:
        a, b = names.index(a), names.index(b)
        data += [(a, b)] * (1 + (a_score > b_score) - (a_score < b_score))
        data += [(b, a)] * (1 + (a_score < b_score) - (a_score > b_score))
    fit = choix.ilsr_pairwise(imaginary + 1, data, max_iter=10_000, tol=1e-12)[:-1]
    return list((fit - fit.mean()) * 400 / math.log(10))


def check(report, outcomes):
    rows = report["leaderboards"][0]["rows"]
    expected = ratings_by_choix([row["bot"] for row in rows], outcomes)
    assert [row["score"] for row in rows] == pytest.approx(expected, abs=0.001)


def test_equal_seats(tmp_path, ratrace):
    for name, column in [("left", 0), ("middle", 3), ("edges", 6)]:
        (tmp_path / f"{name}.js").write_text(f"for (let i = 0; i < 30; i++) console.log({column})")
    (tmp_path / "tournament.toml").write_text(TOURNAMENT)
    report = json.loads(ratrace(tmp_path, "run", "--format=json"))
    games = json.loads(ratrace(tmp_path, "show", "--games", "--format=json"))
    check(report, [[(seat["bot"], seat["score"]) for seat in game["seats"]] for game in games])


def test_one_role_on_the_same_scenarios(tmp_path, ratrace):
    names = ["sweeper", "eliminator", "bayes", "codebreaker"]
    guessers = [f"builtin:{name}" for name in names]
    (tmp_path / "tournament.toml").write_text(f"[wumpus]\ngames = 60\nguessers = {guessers}")
    report = json.loads(ratrace(tmp_path, "run", "--ranking=rating", "--format=json"))
    games = json.loads(ratrace(tmp_path, "show", "--games", "--format=json"))
    results = [(game["index"], game["bots"]["guesser"], -game["score"]) for game in games]
    pairs = [(a, b) for a in results for b in results if a[0] == b[0] and a[1] < b[1]]
    check(report, [(a[1:], b[1:]) for a, b in pairs])
