"""News spreads through a made-up town from the few people who are told first."""

import numpy as np

from evoreel.learning import Influence, greedy, poss

DISTRICTS = [
    (0.3, 0.36, 0.27, 28),
    (0.8, 0.2, 0.16, 14),
    (0.76, 0.72, 0.2, 16),
    (0.25, 0.84, 0.13, 12),
]


def town(draws):
    """Everyone befriends three people, preferring the near and the well known."""
    homes = []
    for x, y, radius, count in DISTRICTS:
        turn = 2.4 * np.arange(count) + draws.uniform(count, 0, 0.5)  # a sunflower's spiral
        reach = radius * np.sqrt((np.arange(count) + 0.5) / count)
        homes += list(np.column_stack([x + reach * np.cos(turn), y + reach * np.sin(turn)]))
    homes = np.array(homes)
    fame = 0.1 + draws.uniform(len(homes)) ** 3
    remoteness = np.linalg.norm(homes[:, None] - homes, axis=-1) / np.sqrt(fame)
    friends = np.argsort(remoteness)[:, 1:4]
    return homes, np.unique(np.sort([(a, b) for a, row in enumerate(friends) for b in row]), axis=0)


def run(draws, method="POSS", k=4, chance=0.3):
    homes, links = town(draws)
    seeds = draws.below(2**31, 3).tolist()
    practice = Influence(links, chance, seed=seeds[0])
    unseen = Influence(links, chance, seed=seeds[1], cascades=1024)
    if method == "POSS":
        first = list(poss(practice, k, seeds[2]).items)
    else:
        first = np.argsort(-np.bincount(links.ravel()), kind="stable")[:k].tolist()
    told = [(a, b, turn) for turn, pairs in enumerate(unseen.cascade(first), 1) for a, b in pairs]
    teller, listener, when = np.array(told, int).reshape(-1, 3).T
    average = unseen(sum(1 << person for person in first))
    by_greedy = unseen(greedy(practice, k).subset)
    for turn in range(when.max(initial=0) + 1):
        done = when <= turn
        yield {
            "heard": k + done.sum(),
            "average": average,
            "greedy": by_greedy,
            "homes": homes,
            "links": homes[links],
            "first": homes[first],
            "paths": homes[np.column_stack([teller, np.where(done, listener, teller)])],
            "done": done,
        }


def draw(now, frame):
    land = frame.map(x=(0, 1), y=(1, 0), ticks=False, aspect=0.85)
    land.line(now.links, colour="muted:0.45", width=0.8, label="friends")
    land.dots(now.homes, colour="muted:0.7", size=2.6)
    news = {"colour": "primary", "opacity": now.done, "glide": True}
    land.line(now.paths, width=2.2, label="passed on", **news)
    land.dots(now.paths[:, 1], size=4, shape="circle", label="has heard", **news)
    land.dots(now.first, colour="accent", size=6.5, shape="diamond", label="told first")
    frame.chart("heard", title="people who have heard")
    frame.say("Whoever has just heard gets one chance to tell each friend.")
