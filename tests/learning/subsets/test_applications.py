from itertools import permutations

import numpy as np
import pytest

from evoreel.draws import Draws
from evoreel.errors import BadInput
from evoreel.learning import (
    Diverse,
    Influence,
    Summary,
    brute_force,
    diversify,
    dposs,
    poss,
    submodularity_ratio,
)
from evoreel.learning.subsets import influence

EDGES = Draws(3).below(12, (24, 2)).tolist()
TEXT = """The river flooded the mill. The river flooded the road! Did the river flood
the mill road?

A choir sang carols

The choir sang "Noel." Bread costs more."""


def test_influence_is_the_expectation_worked_by_hand():
    diamond = [("a", "b"), ("a", "c"), ("b", "d"), ("c", "d", 1.0)]
    f = Influence(diamond, 0.5, directed=True, cascades=20_001)
    assert f.nodes == ["a", "b", "c", "d"]
    assert f(0b0001) == pytest.approx(1 + 0.5 + 0.5 + (1 - 0.75 * 0.5), abs=0.03)
    assert (f(0), f(0b0100), f(0b1000), f(0b1111)) == (0, 2, 1, 4)


def test_an_edge_works_both_ways_and_counts_once():
    once, twice = (Influence(edges, 0.3) for edges in ([(0, 1)], [(1, 0), (0, 1), (0, 1)]))
    assert once(0b10) == twice(0b10) == pytest.approx(1.3, abs=0.1)
    assert Influence([(2, 0)], 1, nodes=range(3)).many([0b001, 0b010]) == [2, 1]


@pytest.mark.parametrize(("batch", "kept"), [(0, 2**28), (4000, 2**28), (4000, 0)])
def test_reaches_do_not_depend_on_how_many_are_found_or_kept(monkeypatch, batch, kept):
    def values():
        return Influence(EDGES, 0.3, nodes=range(12), cascades=70).many(range(0, 4096, 37))

    usual = values()
    monkeypatch.setattr(influence, "BATCH_BYTES", batch)
    monkeypatch.setattr(influence, "KEPT_BYTES", kept)
    assert values() == usual


def test_the_cascades_on_show_are_those_that_are_counted():
    f = Influence(EDGES, 0.3, nodes=range(12), cascades=70)
    sizes = []
    for which in range(70):
        heard = tellers = {0, 5}
        for pairs in f.cascade([0, 5], which):
            assert all(a in tellers and b not in heard for a, b in pairs)
            assert all([a, b] in EDGES or [b, a] in EDGES for a, b in pairs)
            tellers = {b for _, b in pairs}
            heard = heard | tellers
        sizes.append(len(heard))
    assert np.mean(sizes) == pytest.approx(f(0b100001)) and len(set(sizes)) > 3


@pytest.mark.parametrize("f", [Influence(EDGES, 0.3), Summary(TEXT)])
def test_both_are_submodular_and_poss_solves_them(f):
    assert submodularity_ratio(f, 2) == pytest.approx(1)
    assert poss(f, 2, iterations=2000).value == brute_force(f, 2).value
    assert dposs(f, 2, parts=2).value > 0.8 * brute_force(f, 2).value


def test_text_is_cut_into_sentences_and_each_topic_gets_one():
    f = Summary(TEXT)
    assert f.sentences[2:5] == [
        "Did the river flood the mill road?",
        "A choir sang carols",
        'The choir sang "Noel."',
    ]
    first, second, third = brute_force(f, 3).items
    assert first < 3 <= second < 5 == third
    assert (f(0), f(2**f.n - 1)) == (0, 1)
    assert Summary("河水淹了路。河水淹了桥。面包贵。").likeness[0].round(1).tolist() == [1, 0.6, 0]


def test_sentences_distances_are_a_metric_that_diversity_can_use():
    f = Summary(TEXT + " It is. Bread costs more.")
    d = f.distances
    assert (d == d.T).all() and not d.diagonal().any() and d[5, 7] == 0
    assert all(d[a, c] <= d[a, b] + d[b, c] + 1e-9 for a, b, c in permutations(range(f.n), 3))
    chosen = list(diversify(Diverse(f, d), 3).items)
    assert (f.likeness[np.ix_(chosen, chosen)] == np.eye(3)).all()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Influence([]), "graph: It has 0 nodes"),
        (lambda: Influence(["ab"]), "'ab' is not an edge"),
        (lambda: Influence([(1, float("nan"))]), "is not an edge"),
        (lambda: Influence(np.ones((4, 4))), "is not an edge"),
        (lambda: Influence([(1, 2, 7)]), "probability: The edge from 1 to 2 has 7"),
        (lambda: Influence([(1, 2)], nodes=[1]), "nodes: An edge names 2"),
        (lambda: Influence([(1, 2)], cascades=10**12), "cascades"),
        (lambda: Summary(" "), "text: It has 0 sentences"),
        (lambda: Summary(["a", None]), "None is not a sentence"),
        (lambda: Summary("It is."), "no words"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises(BadInput, match=words):
        make()
