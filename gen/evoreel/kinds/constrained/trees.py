"""Minimum spanning trees: the film on a map, and the chart of run times."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from evoreel.figures.kind import Side
from evoreel.kinds.constrained.attempts import TITLES, Attempting, AttemptSide, Method, Tried
from evoreel.kinds.growth import Growth
from evoreel.kinds.phrases import either
from evoreel.kit import Legend, Now, race
from evoreel.learning import bits
from evoreel.learning.constrained.methods import METHODS
from evoreel.learning.constrained.trees import complete_graph, mapped_graph, spanning_tree
from evoreel.scene import Area, Box, Canvas, Dots, Frame, Lines, Mark, Scene, Text, rects, tint

RIGHT, WRONG = Lines((), "primary", 2.6), Lines((), "accent", 1.6)
ENTERS, LEAVES = Lines((), tint("good", 0.5), 7), Lines((), "bad", 2, (4, 4))
LEGEND: Legend = [
    (RIGHT, "in the lightest tree"), (WRONG, "other"), (ENTERS, "enters"), (LEAVES, "leaves"),
]  # fmt: skip


class SpanningTree(Attempting):
    """Edges entering and leaving a tree, on a complete graph whose short edges are light."""

    vertices: int = Field(10, ge=3, le=24)
    """How many points are to be joined. The seed places them."""

    def run(self, seed: int, record: bool = True) -> Tried:
        graph, places = mapped_graph(self.vertices, seed)
        problem = spanning_tree(graph)
        attempt = METHODS[self.method](problem, seed, budget=self.budget, record=record)
        return Tried(attempt, problem.cost, problem.cost(graph.kruskal()), (graph, places))

    def note(self, sides: Sequence[Side]) -> str:
        counts = either(side.spec.vertices for side in sides)
        return f"{counts} points, any two may be joined, seed {sides[0].seed}"

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        title = self.title or "Finding the lightest spanning tree"
        weight = self.axis(sides, "weight of the graph drawn", log=True)
        panels = self.named(sides, TreeSide)
        return race(canvas, title, self.note(sides), panels, weight, LEGEND, 11)


class TreeSide(AttemptSide):
    """Edges entering and leaving the answer, and a shelf of the forests that the run keeps."""

    upright = True

    def __init__(self, run: Tried) -> None:
        super().__init__(run)
        self.graph, self.places = self.problem
        self.best, self.edges = self.graph.kruskal(), np.array(self.graph.edges)
        # Shedding surplus edges is quick and dull; the exchanges that follow are the story.
        tree = self.graph.vertices - 1
        self.news = {at: 1 if x.bit_count() <= tree else 0.25 for at, x in self.answers.items()}
        self.shelf = lru_cache(1)(self._shelf)

    def height(self, width: float) -> float:
        return 358 if width < 250 else 320

    def place(self, box: Box) -> None:
        self.box, slots = box, self.graph.vertices
        if box.width < 250:
            columns = math.ceil(math.sqrt(1.5 * slots))
            pitch = (box.width + 3) / columns
            shelf, room = box.cut_bottom(20 + pitch * math.ceil(slots / columns))
        else:
            columns = 2 if slots <= 12 else 3
            pitch = min(0.32 * box.width / columns, (box.height - 20) / math.ceil(slots / columns))
            room, shelf = box.cut_left(box.width - columns * pitch - 8, 11)
        centred = self.places - (self.places.min(axis=0) + self.places.max(axis=0)) / 2
        reach = np.ptp(self.places, axis=0)
        self.points = room.centre + centred * ((room.width - 20, room.height - 16) / reach).min()
        row, column = np.divmod(np.arange(slots), columns)
        corners = np.column_stack([shelf.x + pitch * column, shelf.y + 20 + pitch * row])
        side = pitch - 3
        middles = corners[:, None] + (side / 2 + 3, side / 2)
        self.small = middles + centred * 0.75 * side / reach.max()  # [slots, vertices, 2]
        self.slots = rects(corners[:, 0], corners[:, 1], side, side)
        self.backdrop = [
            Text("kept, by pieces", shelf.x, shelf.y + 8, bold=True),
            Lines(self.slots, "faint", 0.75),
            *(Text(str(k), x + 3, y + 8, "muted", 11) for k, (x, y) in enumerate(corners, 1)),
        ]

    def marks(self, now: Now) -> Frame:
        x, before, glow = self.answer(now)
        news = [
            (ENTERS._replace(alpha=glow), x & ~before),
            (LEAVES._replace(alpha=glow), before & ~x),
        ]
        marks: list[Mark] = [
            style._replace(points=self.points[self.edges[bits.positions(edges)]])
            for style, edges in [
                *news * bool(glow),
                (WRONG, x & ~self.best),
                (RIGHT, x & self.best),
            ]
        ]
        shelf = self.shelf(self.run.at(now.step).members)
        return Frame((shelf,), [*marks, Dots(self.points, "ink", 4.5)])

    def _shelf(self, members: tuple[int, ...]) -> list[Mark]:
        slots = np.array([self.graph.components(x) - 1 for x in members])
        chosen = bits.to_rows(members, len(self.edges))
        right, segments = (
            bits.to_array(self.best, len(self.edges)),
            self.small[slots][:, self.edges],
        )
        return [
            Area(self.slots[slots], "primary", 0.06),
            Lines(segments[chosen & ~right], WRONG.colour, 1),
            Lines(segments[chosen & right], RIGHT.colour, 1.3),
            Dots(self.small[slots], "muted", 0.9, halo=False),
        ]


class SpanningTreeGrowth(Method, Growth):
    """Evaluations to the lightest tree of a complete graph, with new random weights in each run."""

    x_label = "vertices, n"

    sizes: list[Annotated[int, Field(ge=3, le=60)]] = Field(min_length=2, max_length=30)
    """The numbers of vertices to measure, rising."""

    def times(self, n: int, seeds: range) -> Iterator[float]:
        for seed in seeds:
            problem = spanning_tree(complete_graph(n, seed))
            yield METHODS[self.method](problem, seed, budget=self.budget).time

    def subject(self) -> str:
        return f"The {TITLES[self.method]} method on complete graphs"
