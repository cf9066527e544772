"""A floor under an expression, in which sines and cosines are rough, and so far quicker.

Rounding keeps order. So where an expression can only rise with one of its parts, a part that is
too low gives a result that is no higher, to the last bit.
"""

from dataclasses import replace

from evoreel.expression.operations import ROUGH
from evoreel.expression.syntax import Node
from evoreel.expression.walk import Numbers


def lowered(node: Node, side: int = -1) -> Node:
    """A tree that errs only to one side: below (-1), above (1) or not at all (0)."""
    if not side or node.kind not in ("apply", "fold") or not any(node.names()):
        return node
    if (rough := f"{node.value} {side:+}") in ROUGH:
        return replace(node, value=rough)
    pairs = zip(node.parts, _slopes(node), strict=True)
    return replace(node, parts=tuple(lowered(part, side * slope) for part, slope in pairs))


def _slopes(node: Node) -> list[int]:
    """For each part, whether the whole rises with it (1), falls (-1) or may do either (0)."""
    match node.value:
        case "+" | "sum" | "mean" | "min" | "max" | "exp":
            return [1] * len(node.parts)
        case "-":
            return [1, -1]
        case "negate":
            return [-1]
        case "*":
            return [_sign(node.parts[1]), _sign(node.parts[0])]
        case "/":
            return [_sign(node.parts[1]), 0]
    return [0] * len(node.parts)


def _sign(node: Node) -> int:
    """Of a constant, and otherwise 0."""
    value = 0 if any(node.names()) else Numbers("", {}).result(node)
    return int(value > 0) - int(value < 0)
