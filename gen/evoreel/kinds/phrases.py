"""Words about a whole comparison, which must be true of each of its sides."""

from collections.abc import Iterable, Sequence


def shared(each: Iterable[Sequence[str]]) -> list[str]:
    """Of each side's phrases, those that every side has. Empty ones are left out."""
    first, *others = each
    return [phrase for phrase in first if phrase and all(phrase in other for other in others)]


def either(each: Iterable[object]) -> str:
    """Each side's value, once: "10 or 30"."""
    return " or ".join(dict.fromkeys(map(str, each)))
