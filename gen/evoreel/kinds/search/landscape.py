"""The `landscape` key: one of ours by name, or an author's formula or function."""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from evoreel.errors import BadInput, suggest
from evoreel.figures.kind import Kind
from evoreel.figures.model import Code, Table, respell
from evoreel.search import NAMED, Landscape, adapted


class OwnLandscape(Table):
    formula: str | None = None
    """An expression in x, or in x and y (or in the point p, for any dimension). ^ is a power."""
    function: Code | None = None
    """A Python function in a file beside the figure, as "mine.py:cost"."""
    vectorized: bool = False
    """The function takes many points at once, which is much faster. Else it gets one at a time."""
    bounds: list[tuple[float, float]]
    """A [low, high] pair for each axis."""
    optimum: list[float] | list[list[float]] | None = None
    """The best point, or a list of them, if known. Each gets a cross; claims get `distance`."""
    name: str = Field("", max_length=60)
    """What to call it."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.formula or self.function) and respell(self.name, NAMED) in NAMED:
            raise BadInput("Our landscapes keep their own bounds. For others, give its `formula`.")
        if bool(self.formula) == bool(self.function):
            raise BadInput("Give either a formula or a function.")
        self.outline()
        return self

    def outline(self) -> Landscape:
        """The landscape, for checking: an author's function is not loaded, and stands in as 0."""
        title = self.name or (self.function or "").rpartition(":")[2] or self.formula or ""
        return Landscape.from_formula(title, self.formula or "0", self.bounds, self.optimum)


def _named(value: Any) -> Any:
    if isinstance(value, dict):
        return value
    name = respell(value, NAMED)
    if isinstance(name, str) and set(name) & set("^*+(:"):
        key = "function" if ":" in name else "formula"
        raise BadInput(f'For your own, write a table: [landscape], {key} = "{name}", and `bounds`.')
    if not isinstance(name, str) or name not in NAMED:
        raise BadInput(f'There is no landscape "{name}". {suggest(str(name), NAMED)}')
    return name


LandscapeKey = Annotated[OwnLandscape | str, BeforeValidator(_named)]


def outline(key: OwnLandscape | str) -> Landscape:
    return NAMED[key] if isinstance(key, str) else key.outline()


def load(key: OwnLandscape | str, spec: Kind) -> Landscape:
    found = outline(key)
    if isinstance(key, str) or not key.function:
        return found
    objective = adapted(spec.code(key.function), found.bounds, key.vectorized)
    return replace(found, objective=objective, formula=None)
