"""Stills of differential evolution: one construction, generations compared, and the differences."""

from collections.abc import Sequence

import numpy as np

from evoreel.kinds.search.drawing import duel, ticks
from evoreel.kinds.search.drawing.arranging import legend
from evoreel.kinds.search.drawing.explainer import TOLD
from evoreel.kinds.search.drawing.lens import WHOLE, around, cores
from evoreel.kinds.search.drawing.view import MapRoom, RunView
from evoreel.kinds.search.drawing.viewport import MEMBER, Viewport, locator_low
from evoreel.language import tr
from evoreel.layout import Column, Grid, Now, Part, Space, Still, Titled
from evoreel.numerals import number
from evoreel.scene import Area, Axis, Box, Canvas, Dots, Lines, Mark, Scene, paragraph

MOST_DIFFERENCES = 60  # members whose differences are drawn: 3,540 dots


class MagnifiedMap(MapRoom):
    """A map that shows one generation as large as it can."""

    def __init__(self, view: RunView, generation: int, largest: float, ticked: bool = True) -> None:
        super().__init__(view.terrain, largest, ticked)
        self.points, self.lens, self.ticked = view.unit(generation), WHOLE, ticked
        if view.magnified:
            leader = view.trace.leaders[None, generation]
            (low,), (high,) = cores(self.points[None], self.points[leader])
            air = 0.15 * (high - low).max()
            self.lens = around(low - air, high + air, fine=True)

    def place(self, box: Box) -> None:
        super().place(box)
        low = locator_low(self.lens.look(self.points))
        self.viewport = viewport = Viewport(self.box, self.terrain, self.lens, low)
        self.backdrop = viewport.backdrop if self.ticked else viewport.ground() + viewport.badge
        self.places = viewport.at_unit(self.points)


class _Instructive(duel.Duel):
    """Prefers a winning trial that mixes its parent and its mutant, so that all steps show."""

    def merit(self, generation: int, seats: slice, gone: np.ndarray) -> np.ndarray:
        mixed = ~self.de.crossed[generation, seats].all(-1)
        return 3.0 * mixed + self.de.won[generation, seats]


def construction(
    view: RunView, strategy: str, generation: int, canvas: Canvas, title: str, note: str
) -> Scene:
    """One seat's turn in four panels."""
    names = tr("1  Draw"), tr("2  Mutate"), tr("3  Cross"), tr("4  Duel")
    panels = [
        (MagnifiedMap(view, generation, 300, False), Space(68 if canvas.narrow else 51))
        for _ in names
    ]
    columns = [
        Column(Titled(each, name), room, gap=7)
        for name, (each, room) in zip(names, panels, strict=True)
    ]
    still = Still(canvas, title, note, Grid(columns, 2 if canvas.narrow else 4, 14))
    turn, trace, first = _Instructive(view.trace, strategy), view.trace, panels[0][0].viewport
    seat = turn.cast(first, generation).seat
    won = turn.de.won[generation, seat]
    assert view.terrain.objective  # a trace keeps no loser's fitness, so it is computed here
    trial = float(view.terrain.objective(turn.de.trials[generation, seat]))
    scores = {"parent": number(trace.fitness[generation, seat]), "trial": number(trial)}
    captions = (
        turn.sentence(first, generation, 0),
        tr("Take {difference}.", difference=turn.difference)
        + f" {turn.sentence(first, generation, duel.STEPS)}",
        tr("Take each coordinate from the mutant or the parent. The trial is a corner."),
        tr("The parent scores {parent}, and the trial {trial}. The trial takes the seat.", **scores)
        if won
        else tr("The parent scores {parent}, and the trial {trial}. The parent stays.", **scores),
    )
    marks: list[Mark] = []
    for step, ((panel, room), caption) in enumerate(zip(panels, captions, strict=True)):
        viewport, inside = panel.viewport, panel.viewport.inside
        cast = turn.cast(viewport, generation)
        marks.append(MEMBER._replace(points=inside(panel.places), alpha=0.3 if step else 1))
        marks += paragraph(caption, room.box, "muted", most=int(room.box.height / 16.9))
        if step < 2:
            marks += turn.marks(viewport, generation, (duel.DIFFERS, duel.CROSSES)[step], True)
            continue
        if step == 2:
            corners = Box(*cast.parent, *(cast.path[-1] - cast.parent)).outline
            marks.append(Lines(corners, "muted", 1.1, (2, 3), clip=panel.box))
            marks.append(duel.MUTANT._replace(points=inside(cast.path[-1])))
        elif won:
            marks.append(duel.WINNER._replace(points=inside(cast.trial)))
        marks += [look._replace(points=inside(cast.parent)) for look in (MEMBER, duel.PARENT)]
        marks.append(duel.TRIAL._replace(points=inside(cast.trial)))
        labels = turn.labels(viewport, generation, True)
        marks += [
            labels[name]
            for name in (tr("parent"), tr("trial"), tr("mutant"))[: 5 - step]
            if name in labels
        ]
    return still.scene(marks)


def snapshots(
    view: RunView, generations: Sequence[int], canvas: Canvas, title: str, note: str
) -> Scene:
    """Some generations side by side, each magnified to fill its panel."""
    trace = view.trace
    panels = [MagnifiedMap(view, generation, 460) for generation in generations]

    def titled(panel: MagnifiedMap, generation: int) -> Part:
        def step(_: Now) -> tuple[str, str]:
            if generation >= trace.generations or panel.box.width <= 240:
                return "", "ink"
            return tr("mean step {length}", length=number(trace.mean_step[generation], 2)), "ink"

        return Titled(panel, tr("generation {step}", step=generation), reading=step)

    body = Grid(list(map(titled, panels, generations)), 1 if canvas.narrow else 4, 20)
    still = Still(canvas, title, note, body, legend([view]))
    marks: list[Mark] = []
    for generation, panel in zip(generations, panels, strict=True):
        viewport = panel.viewport
        marks += view.explainer.standing(viewport, generation, 0)
        marks += view.members(viewport, generation, panel.places, view.tips(generation))
        marks += viewport.ring(viewport.at_unit(view.best(generation)), panel.places)
        if generation < trace.generations:
            marks += view.explainer.marks(viewport, generation, TOLD, False)
    return still.scene(marks)


def differences(
    view: RunView, generations: Sequence[int], canvas: Canvas, title: str, note: str
) -> Scene:
    """Each generation's population, paired with the cloud of all its differences b − c."""
    maps = [MagnifiedMap(view, generation, 300) for generation in generations]
    clouds = [MapRoom(view.terrain, 300) for _ in generations]
    pairs = [
        (
            Titled(panel, tr("generation {step}", step=generation)),
            Titled(
                cloud,
                tr("its {count} differences", count=size * (size - 1))
                if size <= MOST_DIFFERENCES
                else tr("some differences"),
            ),
        )
        for generation, size, panel, cloud in zip(
            generations, view.trace.sizes[list(generations)], maps, clouds, strict=True
        )
    ]
    rows = pairs if canvas.narrow else list(zip(*pairs, strict=True))
    still = Still(
        canvas, title, note, Grid([part for row in rows for part in row], len(rows[0]), 14)
    )
    marks: list[Mark] = []
    for generation, panel, cloud in zip(generations, maps, clouds, strict=True):
        places, box = panel.places[: view.trace.sizes[generation]], cloud.box
        marks += panel.viewport.members(places)
        places = places[:MOST_DIFFERENCES]
        gaps = (places[:, None] - places)[~np.eye(len(places), dtype=bool)]
        # Differences reach a whole panel either way, so the cloud is drawn at half the scale.
        reach = np.ptp(view.terrain.values(panel.lens), axis=0).tolist()
        x, y = (Axis(-far, far, name) for far, name in zip(reach, view.terrain.titles, strict=True))
        across, up = box.centre
        marks += [
            Area(box.outline, "wash"),
            Lines(
                [[(box.x, up), (box.right, up)], [(across, box.y), (across, box.bottom)]], "faint"
            ),
            Dots(box.centre + gaps / 2, "accent", 1.7, halo=False, alpha=0.55, clip=box),
            *ticks.ticks(box, cloud.left, x, y),
        ]
    return still.scene(marks)
