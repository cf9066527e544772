"""The film of DPOSS on a map of sensors."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from evoreel.errors import BadInput
from evoreel.figures.kind import Side
from evoreel.kinds.subsets.problem import after, refuse_long
from evoreel.kinds.subsets.sensors import MAP_LEGEND, SENSOR, SITE, SensorMap
from evoreel.kinds.work import KeepsEvents
from evoreel.kit import Beat, Film, Grid, Now, Part, Titled, beside, spaced
from evoreel.learning.archive import Event
from evoreel.learning.subsets.baselines import greedy
from evoreel.learning.subsets.functions import Selection
from evoreel.learning.subsets.instances import SensorField, sensor_field
from evoreel.learning.subsets.parallel import Share, rand_greedi, two_rounds
from evoreel.learning.subsets.poss import best_within, poss, standard_budget
from evoreel.scene import Canvas, Mark, Scene, ease

COLOURS = ("secondary", "tertiary", "accent", "bad")


class Work(NamedTuple):
    share: Share
    events: list[Event]  # on the share's own numbering of the items

    def answer(self, k: int, step: int) -> Selection:
        items, value = best_within(after(self.events, step), k)
        return Selection(tuple(self.share.items[i] for i in items), value)


class DpossRun(NamedTuple):
    field: SensorField
    works: list[Work]  # the workers', then the second round's
    facts: dict[str, float]


class Dposs(KeepsEvents):
    """Workers choose among their own sites, and a second round among their choices."""

    typical_by = "dposs"

    items: int = Field(80, ge=2, le=1000)
    """How many sites there are."""
    k: int = Field(5, ge=1, le=30)
    """The most sensors to place."""
    parts: int = Field(4, ge=2, le=len(COLOURS))
    """How many workers."""

    @model_validator(mode="after")
    def _enough_each(self) -> Self:
        if self.k > (each := self.items // self.parts):
            problem = f"A worker may get only {each} of the {self.items} sites."
            raise BadInput(f"{problem} Lower it, or raise `items`.", "k")
        refuse_long(standard_budget(self.items, self.k), "items")
        return self

    def steps(self) -> int:
        return 2 * standard_budget(self.items, self.k)

    def run(self, seed: int, record: bool = True) -> DpossRun:
        field, k = sensor_field(self.items, seed), self.k
        f = field.coverage()
        works = [Work(share, []) for share in two_rounds(f, k, self.parts, seed, poss)]
        for share, events in works * record:
            poss(f.among(share.items), min(k, len(share.items)), share.seed, events=events)
        *first, second = (standard_budget(len(share.items), k) for share, _ in works)
        facts = {
            "dposs": max(share.choice.value for share, _ in works),
            "best_worker": max(share.choice.value for share, _ in works[:-1]),
            "rand_greedi": rand_greedi(f, k, seed, parts=self.parts).value,
            "poss": poss(f, k, seed).value,
            "greedy": greedy(f, k).value,
            "iterations": max(first) + second,
            "poss_iterations": standard_budget(f.n, k),
        }
        return DpossRun(field, works, facts)

    def facts(self, run: DpossRun) -> Mapping[str, ArrayLike]:
        return run.facts

    def series(self, run: DpossRun) -> Mapping[str, ArrayLike]:
        return {
            "run": range(1, len(run.works) + 1),
            "sites": [len(share.items) for share, _ in run.works],
            "covered": [share.choice.value for share, _ in run.works],
        }

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        run, note = sides[0].run, f"{self.items} sensor sites, k = {self.k}, seed {sides[0].seed}"
        return _film(run, self.k, canvas, self.title or "DPOSS in two rounds", note)

    def describe(self, sides: Sequence[Side]) -> str:
        facts = sides[0].run.facts
        return (
            f"{self.items} sites are dealt to {self.parts} workers, and each picks {self.k}. "
            f"The best worker covers {facts['best_worker']:.0f} homes. After a round among "
            f"their choices, the answer covers {facts['dposs']:.0f}."
        )


def _beats(run: DpossRun, k: int, first: int) -> list[Beat]:
    *workers, final = run.works
    best = max(workers, key=lambda work: work.share.choice.value)
    won = final.share.choice.value >= best.share.choice.value
    winner = "round two's" if won else f"worker {workers.index(best) + 1}'s"
    alone = f"Each worker runs POSS on its own sites, and picks {k}."
    together = f"POSS runs once more, to pick {k} from the workers' choices."
    second = len(final.events)
    return [
        Beat(0, 2.4, f"The sites are dealt at random to {len(workers)} workers.", True, tag="deal"),
        *(Beat(step, words=alone) for step in spaced(1, first, 25)),
        Beat(first, 2.2, "Only the chosen sites are sent back.", True, tag="gather"),
        *(Beat(first + step, words=together) for step in spaced(1, second, 25)),
        Beat(first + second, 0, f"The answer is the best of all {len(run.works)} runs: {winner}."),
    ]


def _film(run: DpossRun, k: int, canvas: Canvas, title: str, note: str) -> Scene:
    *workers, final = run.works
    first, centre = max(len(work.events) for work in workers), SensorMap(run.field, 460)
    teams = [
        (work, SensorMap(run.field, 212), c) for work, c in zip(workers, COLOURS, strict=False)
    ]

    def worker(work: Work, land: SensorMap, colour: str, number: int) -> Titled:
        def reading(now: Now) -> tuple[str, str]:
            homes = f"{work.answer(k, now.step).value:.0f}" + " homes" * (not canvas.narrow)
            return homes * (now.step > 0), colour

        return Titled(land, f"worker {number}" * (not canvas.narrow), reading=reading)

    def outcome(now: Now) -> tuple[str, str]:
        if now.step > first:
            return f"round two: {final.answer(k, now.step - first).value:.0f} homes", "primary"
        sites = {"deal": len(centre.sites), "gather": len(final.share.items)}.get(now.beat.tag)
        return f"{sites} sites" if sites else "waiting for the workers", "muted"

    def draw(now: Now) -> list[Mark]:
        marks: list[Mark] = []
        moved, answer = ease(now.phase, 0.35, 0.95), final.answer(k, now.step - first)
        marks += centre.sensors(answer.subset)[:-1]
        for work, land, colour in teams:
            items, chosen = list(work.share.items), list(work.share.choice.items)
            if now.beat.tag == "deal":
                flying = centre.sites[items] + (land.sites[items] - centre.sites[items]) * moved
                radius = 4.5 + (3 * land.zoom - 4.5) * moved
                marks.append(SITE._replace(points=flying, colour=colour, radius=radius, width=1.5))
                continue
            marks.append(land.vacant(items, colour))
            marks += land.sensors(work.answer(k, now.step).subset, colour)
            if now.beat.tag == "gather":
                flying = land.sites[chosen] + (centre.sites[chosen] - land.sites[chosen]) * moved
                marks.append(SENSOR._replace(points=flying, colour=colour))
            elif now.step > first:
                kept = centre.sites[[item for item in chosen if item in answer.items]]
                marks.append(centre.vacant(chosen, colour)._replace(radius=4, width=1.5))
                marks.append(SENSOR._replace(points=kept, colour=colour, radius=6))
        return marks

    maps = [worker(*team, number) for number, team in enumerate(teams, 1)]
    shares: Part = Grid(maps, 2, 14)
    if canvas.narrow:
        shares = Titled(Grid(maps, 4, 8), "homes covered by each worker")
    body = beside(canvas, shares, Titled(centre, "all together", reading=outcome))
    return Film(canvas, title, note, body, _beats(run, k, first), "iteration", MAP_LEGEND).scene(
        draw
    )
