"""The film of a search, or of several side by side."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from evoreel.errors import BadInput
from evoreel.kinds.phrases import headed
from evoreel.kinds.search.axes import Wording
from evoreel.kinds.search.drawing import charts, one_point
from evoreel.kinds.search.drawing.animation import Animation, Shot
from evoreel.kinds.search.drawing.arranging import arrange, legend
from evoreel.kinds.search.drawing.explainer import TOLD
from evoreel.kinds.search.drawing.timetable import Timetable
from evoreel.kinds.search.drawing.view import RunView
from evoreel.language import tr
from evoreel.layout import Beat, Film, Part, Titled, side_line
from evoreel.layout.beats import Clock
from evoreel.scene import Canvas, Scene, maths

TURN = 9  # seconds for a turn that is told in full
REFOCUS = 0.6  # seconds for a change of lens
# A generation with this many seconds is acted out; with this many, it is narrated too.
ACTED, WORDED = 0.45, 2.2
# A longer run skips steps. One of single points skips sooner, as they stay on the map.
MOST_BEATS, MOST_SINGLE_BEATS = 3000, 500


def film(
    views: Sequence[RunView],
    canvas: Canvas,
    heading: tuple[str, str],
    wording: Wording,
    *,
    racing: bool,
    narrate: bool,
    charted: Sequence[str] | None,
) -> Scene:
    views = [view._replace(fitness=maths.plain(wording.title("best"))) for view in views]
    traces, lone = [view.trace for view in views], len(views) == 1
    timetable = Timetable(traces, racing, wording.unit, canvas.cues)
    classes = one_point.FitnessClasses.of([trace for trace in traces if one_point.single(trace)])
    animations = [Animation(view, timetable, side, classes) for side, view in enumerate(views)]
    events, optima = [view.events for view in views], [view.terrain.optimal for view in views]
    optimal = min((each for each in optima if each is not None), default=None)
    best, shown = charts.histories(traces, charted, timetable, wording, classes, events, optimal)

    def titled(side: int, animation: Animation) -> Part:
        @cache  # a step has many frames
        def score(step: int) -> tuple[str, str]:
            return tr("best {score}", score=best.score(side, animation.generation(step))), "ink"

        line = side_line(side, len(views))
        return Titled(animation, animation.view.label, line, lambda now: score(now.step))

    maps = animations if lone else [titled(*each) for each in enumerate(animations)]
    body, lead = arrange(maps, () if canvas.bare else shown, canvas.narrow)
    beats = _beats(canvas, animations, timetable, narrate and views[0].explainer.narrated)
    entries = legend(views, classes.legend(wording.title("best")))
    if shown and len(views) <= 2 and not canvas.narrow:
        canvas = canvas.fitted(canvas.natural_width * 9 / 16)  # as a slide is
    made = Film(canvas, *heading, body, beats, timetable.unit, entries, lead, timetable.count)
    # One crowd is best told by a turn on the whole landscape; anything else by how it ends.
    early = timetable.steps[: (len(timetable.steps) + 2) // 3].tolist()
    whole = [step for step in early if not animations[0].lens(step).level]
    told = lone and whole and not one_point.single(traces[0])
    scene = made.scene(poster=whole[len(whole) // 2] if told else None)
    return timetable.guarded(scene)


def _beats(
    canvas: Canvas, animations: Sequence[Animation], timetable: Timetable, narrate: bool
) -> list[Beat]:
    """A beat for each step, slow at first, and one more before each change of lens."""
    most = MOST_SINGLE_BEATS if all(one_point.single(a.trace) for a in animations) else MOST_BEATS
    some = timetable.steps[:: -(-len(timetable.steps) // most)].tolist()
    steps = sorted({*some, *timetable.cues, int(timetable.steps[-1])})
    later = min(0.24, max(14 / max(len(steps) - 1, 1), 1 / canvas.fps))
    first, decay = (TURN, 0.3) if narrate else (1.2, 0.7)
    paces = later + (first - later) * decay ** np.arange(len(steps)).clip(max=200)
    paces[-1] = 0  # it is held anyway
    beats = []
    for earlier, step, seconds in zip([steps[0], *steps], steps, paces.tolist(), strict=False):
        if any(each.lens(earlier) != each.lens(step) for each in animations):
            beats.append(
                Beat(step, REFOCUS, acted=True, stop=None, tag=Shot("refocus", 1, earlier))
            )
        beat = timetable.beat(step, seconds)._replace(acted=True)
        if beat.within and not timetable.breeds(0, step):
            problem = "Nobody takes a turn in the last generation. Use an earlier one."
            raise BadInput(problem, f"moments.{beat.within[0][0]}.phase")
        beats.append(beat._replace(seconds=TURN) if beat.within else beat)

    def sentence(step: int, phase: float) -> str:
        lead = animations[0]
        words = lead.view.explainer.sentence(lead.viewport(step), lead.generation(step), phase)
        return headed(lead.view.label, words) if len(animations) > 1 else words

    # How much there is time to show depends on the length of the clip.
    clock = Clock(canvas, beats)
    for index, beat in enumerate(beats[:-1]):
        frames = clock.length(index)
        if beat.tag:
            continue
        worded = narrate and frames >= WORDED * canvas.fps and timetable.breeds(0, beat.step)
        if beat.within and frames < ACTED * canvas.fps:
            problem = "The film is too short to show a turn's phases. Give it more seconds."
            raise BadInput(problem, "video.seconds")
        if worded or beat.within:
            words = beat.words or partial(sentence, beat.step)
            beats[index] = beat._replace(words=words, stop=TOLD, tag=Shot("narrated"))
        elif frames < max(ACTED * canvas.fps, 6):
            beats[index] = beat._replace(stop=0, tag=Shot("glimpsed", max(frames, 1)))
        else:
            beats[index] = beat._replace(stop=TOLD, tag=Shot("acted"))
    return beats
