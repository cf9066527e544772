import os

import pytest
from joblib import parallel_config

from evoreel.draws import Draws
from evoreel.learning import (
    Coverage,
    Custom,
    Regression,
    brute_force,
    dposs,
    poss,
    pposs,
    rand_greedi,
)
from evoreel.learning.subsets.instances import random_sets, spectra
from evoreel.learning.subsets.parallel import two_rounds


def regression():
    return Regression(*spectra(60, 24, seed=3))


def both(**workers):
    events = []
    pposs(regression(), 3, 5, 12, events, brood=8, **workers)
    return events, two_rounds(regression(), 3, 3, 5, poss, **workers)


def elsewhere():
    """Is worth something only in another process."""
    home = os.getpid()
    return Custom(lambda items: len(items) * (os.getpid() != home), 6)


def test_workers_do_the_work_and_change_nothing():
    assert both(n_jobs=2) == both(n_jobs=1)
    assert pposs(elsewhere(), 1, rounds=2, n_jobs=2).value == 1
    assert dposs(elsewhere(), 1, parts=2, n_jobs=2).value == 1


def test_on_a_dask_cluster():
    from dask.distributed import Client, get_task_stream

    alone = both()
    with (
        Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None),
        parallel_config(backend="dask"),
        get_task_stream() as tasks,
    ):
        assert both() == alone
    assert len(tasks.data) >= 12


def test_a_brood_of_one_is_poss():
    assert pposs(regression(), 3, 1, brood=1) == poss(regression(), 3, 1)


def test_second_round_sees_only_the_first_rounds_choices():
    *first, last = two_rounds(regression(), 3, 5, 0, poss)
    assert sorted(item for share in first for item in share.items) == list(range(24))
    assert set(last.items) == {item for share in first for item in share.choice.items}
    for share in (*first, last):
        assert set(share.choice.items) <= set(share.items)
        assert share.choice.value == regression()(share.choice.subset)


def test_shares_smaller_than_k():
    assert len(dposs(regression(), 4, parts=12).items) == 4


@pytest.mark.parametrize("seed", range(5))
def test_near_the_optimum(seed):
    """The guarantees are far lower: any set would meet that of two rounds."""
    f = Coverage(random_sets(16, 40, (3, 12), Draws(seed)))
    best = brute_force(f, 4).value
    assert 0.95 * best <= pposs(f, 4, seed).value <= best
    for method in dposs, rand_greedi:
        assert 0.9 * best <= method(f, 4, seed, parts=2).value <= best
