"""The number that a formula in a script comes to, such as `-2 * height / pow(time, 2)`. Only sums are worked out."""

import ast
import math
import operator
import re
from collections.abc import Callable

Lookup = Callable[[str], float | None]

_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
# Engines disagree on the sign of gravity, so a root is taken of the size alone.
_FUNCTIONS: dict[str, Callable[..., float]] = {"sqrt": lambda value: math.sqrt(abs(value)), "pow": math.pow}
_FUNCTIONS |= {"abs": abs, "absf": abs, "float": float, "int": math.trunc}
_SWITCHES = {"true": 1.0, "false": 0.0}
_VECTOR = re.compile(r"(?:new ?(?:Vector[23])?|Vector[23]i?) ?\(([^,]+),([^,]+)(?:,[^,]+)?\)")
_NO_PYTHON = re.compile(r"(?<=[\d.])[fFdD]\b|\((?:float|double|int)\)| as \w+$")
_LONGEST = 200  # also bounds the depth of brackets


def components(name: str, formula: str) -> dict[str, str]:
    """A vector as two formulas, `name.x` and `name.y`. Anything else stays one."""
    vector = _VECTOR.fullmatch(formula)
    return {f"{name}.x": vector[1].strip(), f"{name}.y": vector[2].strip()} if vector else {name: formula}


def value_of(formula: str, lookup: Lookup) -> float | None:
    """None if it needs anything but numbers and the names that `lookup` knows."""
    if (
        len(formula) > _LONGEST
        or not re.fullmatch(r"[\w .,()*/+-]+", formula)
        or re.search(r"\b\d+(?:if|or|a)", formula)
    ):
        return None
    try:
        value = _value(ast.parse(_NO_PYTHON.sub("", formula).strip(), mode="eval").body, lookup)
    except (SyntaxError, ArithmeticError, ValueError, TypeError, LookupError):
        return None
    return value if math.isfinite(value) else None


def _value(node: ast.expr, lookup: Lookup) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign):
            return _value(node.operand, lookup) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp():
            return _OPERATORS[type(node.op)](_value(node.left, lookup), _value(node.right, lookup))
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return float(_FUNCTIONS[name.lower()](*(_value(each, lookup) for each in node.args)))
        case ast.Name(id=name) if name in _SWITCHES:
            return _SWITCHES[name]
        case ast.Name() | ast.Attribute() if (value := lookup(ast.unparse(node))) is not None:
            return value
        case ast.Attribute(attr="y" | "Y" | "magnitude"):  # of a vector that points straight down
            return _value(node.value, lookup)
    raise ValueError
