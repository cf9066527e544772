import pickle

import numpy as np
import pytest

from evoreel import BadInput
from evoreel.draws import Draws
from evoreel.expression import parse

VALUES = {"x": np.array([2.0, -3.0]), "a.best": np.array([[4.0, 2, 1], [9, 9, 9]])}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + -x^2*2", [-7, -17]),
        ("2^3^2", [512, 512]),
        ("9^9^9", [np.inf, np.inf]),
        ("0 < x < 3 and\n not a.best[-1] > 1", [True, False]),
        ("(x > 0) + (x > 1)", [2, 0]),
        ("sum(a.best > x) + mean(a.best[1:])", [2.5, 12]),
        ("all(a.best[1:] < a.best[:-1])", [True, False]),
        ("max(x, 0, -1) if x < 0 else sqrt(abs(x) * 8)", [4, 0]),
    ],
)
def test_values(text, expected):
    result = pickle.loads(pickle.dumps(parse(text))).evaluate(VALUES)
    assert result.tolist() == expected
    assert (result.dtype == bool) == isinstance(expected[0], bool)


@pytest.mark.parametrize(
    ("text", "problem", "marked"),
    [
        ("x^2 + a.bset[0]", 'Did you mean "a.best"', "a.bset"),
        ("a.best[3] > 1", "past the end", "a.best[3]"),
        ("x < a.best", "whole series", "a.best"),
        ("x[0]", "not a series", "x[0]"),
        ("sqr(x)", 'Did you mean "sqrt"', "sqr"),
        ("1 + 2x", "to multiply", "2x"),
        ("x = 1", "==", "="),
        ("(x + 1", "cannot be read", "("),
        ("open(x)", "no function", "open"),
        ("x + (lambda: 1)", "outside the language", "lambda: 1"),
    ],
)
def test_a_mistake_is_pointed_at(text, problem, marked):
    with pytest.raises(BadInput, match=problem) as caught:
        parse(text).evaluate(VALUES)
    line, carets = str(caught.value).splitlines()[-2:]
    assert line[carets.index("^") : len(carets)] == marked


@pytest.mark.parametrize(
    "text", ["-" * 1999 + "1", "(" * 999 + ")" * 999, "1+" * 900 + "1", "1" * 3000]
)
def test_limits(text):
    with pytest.raises(BadInput):
        parse(text)


def test_javascript_is_made_from_the_tree():
    assert parse("-x^2").javascript() == "(-Math.pow(x, 2.0))"
    assert parse("max(p[1:])").javascript({"p": ["x", "y", "z"]}) == "Math.max(y, z)"
    with pytest.raises(BadInput, match="too involved"):
        parse("sum(p*" * 40 + "p" + ")" * 40).javascript({"p": ["x", "y"]})


def test_random_text_gives_a_result_or_an_explanation():
    terms = [
        "x",
        "a.best",
        "a.best[-1]",
        "1e999",
        "0",
        "-2.5",
        "sum(",
        "log(",
        "(",
        "not ",
        "é",
        "",
    ]
    joints = ["+", "^", "%", "<", " and ", ")", ")*", ",", "[1:]", "[", ".", "", " if x else "]
    draws, results = Draws(0), 0
    for count in 1 + draws.below(4, 4000):
        picks = zip(draws.below(len(terms), count), draws.below(len(joints), count), strict=True)
        text = "".join(terms[term] + joints[joint] for term, joint in picks)
        for ending in ("", "x"):
            try:
                assert parse(text + ending).evaluate(VALUES).shape == (2,)
                assert isinstance(
                    parse(text + ending).javascript({"x": "x", "a.best": list("abc")}), str
                )
                results += 1
            except BadInput:
                pass
    assert results > 100


@pytest.mark.parametrize(
    "text",
    ["x", "2*pi", "x*x + x", "0 < x + 1 < 3", "-(x > 0)", "sum(a.best[1:] > x)", "x if x else 1"],
)
def test_a_rehearsal_on_other_values_gives_the_same(text):
    replay = parse(text).rehearsed({"x": np.zeros(1), "a.best": np.zeros((1, 3))})
    assert (replay(VALUES) == parse(text).evaluate(VALUES)).all()


@pytest.mark.parametrize(
    "text",
    [
        "sum(p^2 - 10*cos(2*pi*p) + 10)",
        "-exp(mean(cos(p))) + sum(sin(p)*(1 - 3))",
        "max(sin(p)/-2) - min(cos(sin(p)))",
        "sum(cos(p)^2 + p*sin(p) + 1/cos(p) - cos(p))",
    ],
)
@pytest.mark.parametrize("reach", [1e-9, 1, 1e3, 1e7, 1e50])
def test_a_floor_is_never_higher(text, reach):
    values = {"p": Draws(1).uniform((5000, 2), -reach, reach)}
    exact, floor = parse(text).evaluate(values), parse(text).floor().evaluate(values)
    assert not (floor > exact).any()
    assert reach != 1 or np.allclose(floor, exact, rtol=0, atol=1e-3)


@pytest.mark.parametrize("text", ["x^2", "x*cos(x)", "abs(sin(x))", "cos(x) < 0", "x + cos(1)"])
def test_there_is_no_floor_where_a_wave_may_count_either_way(text):
    assert parse(text).floor() is None
