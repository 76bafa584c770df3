"""Arithmetic, and nothing else."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal, DecimalException, localcontext
from typing import Any

MOST_CHARACTERS = 200
LARGEST_POWER_OF_TEN = 100
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SPELLINGS = (("×", "*"), ("÷", "/"), ("−", "-"), ("^", "**"))


class NotArithmetic(ValueError):
    pass


@dataclass(frozen=True)
class Sum:
    expression: str
    inputs: tuple[Decimal, ...]
    result: Decimal

    def __str__(self) -> str:
        rounded = self.result.to_integral() if abs(self.result) >= 10**6 else Context(prec=6).plus(self.result)
        sign = "=" if rounded == self.result else "≈"
        return f"{self.expression} {sign} {rounded.normalize(Context(prec=LARGEST_POWER_OF_TEN + 1)):,f}"


def calculate(text: str) -> Sum:
    if len(text) > MOST_CHARACTERS:
        raise NotArithmetic(f"a sum may have at most {MOST_CHARACTERS} characters")
    source = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text.partition("=")[0].strip())
    for spelling, symbol in _SPELLINGS:
        source = source.replace(spelling, symbol)
    inputs: list[Decimal] = []
    try:
        if not re.fullmatch(r"[\d\s.eE+\-*/()]+", source):
            raise SyntaxError
        tree = ast.parse(" ".join(source.split()), mode="eval").body
        with localcontext(Context(prec=50, Emax=LARGEST_POWER_OF_TEN, Emin=-LARGEST_POWER_OF_TEN)):
            result = _value(tree, inputs)
        if not result.is_finite():
            raise DecimalException
    except SyntaxError:
        raise NotArithmetic("use only numbers, brackets and + - * / ^") from None
    except DecimalException:
        raise NotArithmetic(f"the result is undefined or beyond 10^{LARGEST_POWER_OF_TEN}") from None
    if len(inputs) < 2:
        raise NotArithmetic("a sum needs two numbers")
    return Sum(ast.unparse(tree).replace("**", "^").replace("*", "×"), tuple(inputs), result)


def _value(node: ast.expr, inputs: list[Decimal]) -> Decimal:
    match node:
        case ast.Constant(value=int() | float() as number):
            inputs.append(+Decimal(str(number)))
            return inputs[-1]
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return Decimal(_OPERATORS[type(op)](_value(operand, inputs)))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return Decimal(_OPERATORS[type(op)](_value(left, inputs), _value(right, inputs)))
    raise SyntaxError
