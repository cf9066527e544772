"""Pydantic's complaints, put in the words of someone who writes TOML."""

import ast
import inspect
import json
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from textwrap import dedent
from typing import Any

from pydantic import BaseModel, ValidationError

from evoreel.errors import BadInput

_NOUNS = {  # one, and several
    "integer": ("a whole number", "whole numbers"),
    "number": ("a number", "numbers"),
    "string": ("text in quotes", "texts in quotes"),
    "boolean": ("true or false", "true or false"),
    "array": ("a list", "lists"),
    "object": ("a table", "tables"),
}
_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}


def written(value: Any) -> str:
    """A value much as the file has it, in brief."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 50 else f"{text[:45]}…"


def wanted(schema: Mapping[str, Any], several: bool = False) -> str:
    """What a JSON Schema allows: "a list of 2 whole numbers"."""
    if "anyOf" in schema:
        forms = (each for each in schema["anyOf"] if each.get("type") != "null")
        told = (wanted({**_limits(schema), **each}, several) for each in forms)
        return ", or ".join(dict.fromkeys(told))
    if options := schema.get("enum", [schema["const"]] if "const" in schema else []):
        return " or ".join(map(written, options))
    kind = schema.get("type", "object" if "$ref" in schema else None)
    if kind not in _NOUNS:
        return "values" if several else "a value"
    noun = _NOUNS[kind][several]
    if kind == "array":
        item = schema.get("items") or schema.get("prefixItems", [{}])[0]
        count = _count(schema.get("minItems"), schema.get("maxItems"))
        return f"{noun} of {count}{wanted(item, True)}"
    if kind == "object" and isinstance(values := schema.get("additionalProperties"), dict):
        noun = f"{noun} of {wanted(values, True)}"
    for size, parts in (("Length", "characters"), ("Properties", "keys")):
        if count := _count(schema.get(f"min{size}"), schema.get(f"max{size}")):
            return f"{noun}, of {count}{parts}"
    if "pattern" in schema:
        return f"{noun}, of the form {schema['pattern']}"
    limits = {_BOUNDS[name]: f"{limit:,.12g}" for name, limit in _limits(schema).items()}
    if limits.keys() == {"at least", "at most"}:
        return f"{noun} from {limits['at least']} to {limits['at most']}"
    span = " and ".join(f"{words} {limit}" for words, limit in limits.items())
    return f"{noun}, {span}" if span else noun


def _limits(schema: Mapping[str, Any]) -> dict[str, float]:
    return {name: schema[name] for name in _BOUNDS if name in schema}


def _count(fewest: int | None, most: int | None) -> str:
    if fewest and most:
        return f"{most:,} " if fewest == most else f"{fewest:,} to {most:,} "
    return f"at most {most:,} " if most else f"{fewest:,} or more " if fewest else ""


def _allowed(model: type[BaseModel], key: str) -> str:
    return wanted(model.model_json_schema()["properties"][key])


def documentation(model: type[BaseModel], key: str) -> str:
    """The docstring under a field. It is read only when needed, as reading source is slow."""
    owners = (owner for owner in model.__mro__ if key in inspect.get_annotations(owner))
    return next((_docstrings(owner)[key] for owner in owners if key in _docstrings(owner)), "")


@cache
def _docstrings(owner: type) -> dict[str, str]:
    (definition,) = ast.parse(dedent(inspect.getsource(owner))).body
    found = {}
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


def unfit(model: type[BaseModel], key: str, value: Any) -> BadInput:
    """The error for a value of the wrong sort or size, which says what the right ones are."""
    allowed = _allowed(model, key)
    if isinstance(value, dict) and allowed.startswith("a list") and allowed.endswith("tables"):
        return BadInput(f"There may be several, so write [[{key}]], with double brackets.", key)
    if isinstance(value, list) and allowed.startswith("a table") and " or " not in allowed:
        return BadInput(f"This is one table, not a list. Write [{key}], then its keys.", key)
    shown = "This table" if isinstance(value, dict) else written(value)
    return BadInput(f"{shown} will not do. Use {allowed}.", key)


def explain(errors: ValidationError, model: type[BaseModel], table: Mapping[str, Any]) -> BadInput:
    """The one complaint about a table that is most worth reading."""
    # A key that seems to be missing is often only misplaced, and then another complaint says where.
    found = sorted(errors.errors(), key=lambda error: error["type"] == "missing")
    key = found[0]["loc"][:1]
    # Of a union's complaints, the one from a validator of ours is about the form that was meant.
    for error in found:
        if error["loc"][:1] == key and (cause := error.get("ctx", {}).get("error")):
            inner, problem = getattr(cause, "key", ""), getattr(cause, "problem", str(cause))
            return BadInput(problem, ".".join(filter(None, [_path(error["loc"], table), inner])))
    name = str(key[0])
    if name in table:
        return unfit(model, name, table[name])
    about = documentation(model, name) or f"Use {_allowed(model, name)}."
    return BadInput(f"This key is required, so add it. {about}", name)


def _path(location: tuple[int | str, ...], table: Any) -> str:
    """A place as `changes[0].F`. Pydantic's also has the names of unions' members in it."""
    if not location:
        return ""
    path, value = str(location[0]), table.get(location[0])
    for part in location[1:]:
        if isinstance(value, dict) and part in value:
            path, value = f"{path}.{part}", value[part]
        elif isinstance(value, list) and isinstance(part, int):
            path, value = f"{path}[{part}]", value[part]
    return path
