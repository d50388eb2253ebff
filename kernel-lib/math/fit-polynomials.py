#!/usr/bin/env python3
"""Fit the polynomials of the math builtins, and write polynomials.h beside this script."""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, getcontext
from pathlib import Path

getcontext().prec = 70

Function = Callable[[Decimal], Decimal]

GRID_POINTS = 200
LAWSON_ROUNDS = 12
# A longer polynomial is split into its even and odd terms, whose chains of operations overlap.
LONGEST_CHAIN = 6


def series(first: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """The sum of the terms of which term k is term k - 1 times ratio(k)."""
    total, term, k = first, first, 0
    while abs(term) > abs(total) * Decimal("1e-65"):
        k += 1
        term *= ratio(k)
        total += term
    return total


def sin(x: Decimal) -> Decimal:
    return series(x, lambda k: -x * x / (2 * k * (2 * k + 1)))


def sinh(x: Decimal) -> Decimal:
    return (x.exp() - (-x).exp()) / 2


def tan(x: Decimal) -> Decimal:
    return sin(x) / (1 - sin(x) ** 2).sqrt()


def atan(x: Decimal) -> Decimal:
    return series(x / (1 + x * x), lambda k: 2 * k * x * x / ((2 * k + 1) * (1 + x * x)))


def asin(x: Decimal) -> Decimal:
    return atan(x / (1 - x * x).sqrt())


def log_of_ratio(x: Decimal) -> Decimal:
    return ((1 + x) / (1 - x)).ln()


PI = 4 * atan(Decimal(1))
LN2 = Decimal(2).ln()
LN10 = Decimal(10).ln()


def erf(x: Decimal) -> Decimal:
    return series(2 * x / PI.sqrt() * (-x * x).exp(), lambda k: 2 * x * x / (2 * k + 1))


@dataclass(frozen=True)
class Fit:
    """The polynomial P for which the largest weight * |P - target| from low to high is least."""

    name: str
    meaning: str
    low: float
    high: float
    target: Function
    weight: Function
    float_terms: int
    double_terms: int = 0


def tail_of(function: Function, head: Function, power: int) -> tuple[Function, Function]:
    """Target and weight for the relative error of function(x) = head(x) + x^power P(x)."""
    return lambda x: (function(x) - head(x)) / x**power, lambda x: abs(x**power / function(x))


def odd_tail_of(function: Function, slope: Decimal = Decimal(1), power: int = 3) -> tuple[Function, Function]:
    """The same for function(x) = slope x + x^power P(x^2)."""
    target, weight = tail_of(function, lambda x: slope * x, power)
    return lambda z: target(z.sqrt()), lambda z: weight(z.sqrt())


def exact_at(point: float, target: Function, weight: Function) -> tuple[Function, Function]:
    return target, lambda x: weight(x) * (1 + 1 / (Decimal("0.01") + 20 * abs(x / Decimal(point) - 1)))


def one(_: Decimal) -> Decimal:
    return Decimal(1)


def zero(_: Decimal) -> Decimal:
    return Decimal(0)


def exp2(x: Decimal) -> Decimal:
    return (x * LN2).exp()


def lowered_sin(x: Decimal) -> Decimal:
    """Low enough at its peak that no rounding in float exceeds 1, and high enough that cos(0) is 1."""
    return sin(x) - (2 * x / PI) ** 9 / 10**8


def erfc_exponent() -> tuple[Function, Function]:
    return lambda x: (1 - erf(x)).ln() / x, lambda x: x * (1 - erf(x)) / erf(x)


def scaled_erfc(centre: int) -> Function:
    """(1 + 2 x) exp(x^2) erfc(x), which stays near 1, as a function of (x - centre) / (x + centre)."""

    def target(ratio: Decimal) -> Decimal:
        x = centre * (1 + ratio) / (1 - ratio)
        if x < 8:
            return (1 + 2 * x) * (x * x).exp() * (1 - erf(x))
        continued_fraction = x
        for k in range(60, 0, -1):
            continued_fraction = x + k / (2 * continued_fraction)
        return (1 + 2 * x) / (PI.sqrt() * continued_fraction)

    return target


QUARTER_TURN_SQUARED = (math.pi / 2) ** 2
# fmt: off
FITS = [
    Fit("exp", "exp(x) = 1 + x P(x)", -0.3467, 0.3467, *tail_of(Decimal.exp, one, 1), 5, 11),
    Fit("exp2", "exp2(x) = 1 + x P(x)", -0.5, 0.5, *tail_of(exp2, one, 1), 6, 11),
    Fit("exp10", "exp10(x) = 1 + x P(x)", -0.1506, 0.1506, *tail_of(lambda x: (x * LN10).exp(), one, 1), 6, 11),
    Fit("expm1", "expm1(x) = x + x^2 P(x)", -0.3467, 0.3467, *tail_of(lambda x: x.exp() - 1, lambda x: x, 2), 5, 10),
    Fit("log1p", "log1p(x) = x + x^2 P(x)", -0.293, 0.4143, *tail_of(lambda x: (1 + x).ln(), lambda x: x, 2), 8),
    Fit("log_ratio", "log((1 + x) / (1 - x)) = 2 x + x^3 P(x^2)", 0, 0.02944,
        *odd_tail_of(log_of_ratio, Decimal(2)), 0, 7),
    Fit("log2_ratio", "log2((1 + x) / (1 - x)) = 2 x / ln(2) + x^3 P(x^2)", 0, 0.02944,
        *odd_tail_of(lambda x: log_of_ratio(x) / LN2, 2 / LN2), 3, 7),
    Fit("sin", "sin(x) = x + x^3 P(x^2)", 0, 2.5, *exact_at(QUARTER_TURN_SQUARED, *odd_tail_of(lowered_sin)), 4),
    Fit("sin", "sin(x) = x + x^3 P(x^2)", 0, 2.5, *exact_at(QUARTER_TURN_SQUARED, *odd_tail_of(sin)), 0, 8),
    Fit("sinpi", "sinpi(x) = x P(x^2)", 0, 0.25,
        *exact_at(0.25, *odd_tail_of(lambda x: sin(PI * x), Decimal(0), 1)), 5, 9),
    Fit("tan", "tan(x) = x + x^3 P(x^2)", 0, 0.63, *odd_tail_of(tan), 6, 14),
    Fit("asin", "asin(x) = x + x^3 P(x^2)", 0, 0.25, *odd_tail_of(asin), 5, 12),
    Fit("atan", "atan(x) = x + x^3 P(x^2)", 0, 1, *odd_tail_of(atan), 8, 19),
    Fit("sinh", "sinh(x) = x + x^3 P(x^2)", 0, 4, *odd_tail_of(sinh), 4, 8),
    Fit("erf", "erf(x) = -expm1(x P(x))", 0, 4, *erfc_exponent(), 8),
    Fit("erf", "erf(x) = -expm1(x P(x))", 0, 6, *erfc_exponent(), 0, 22),
    Fit("erfc", "erfc(x) = exp(-x^2) P((x - 2) / (x + 2)) / (1 + 2 x)", -1, 0.68, scaled_erfc(2), one, 10),
    Fit("erfc", "erfc(x) = exp(-x^2) P((x - 4) / (x + 4)) / (1 + 2 x)", -1, 0.75, scaled_erfc(4), one, 0, 22),
    Fit("native_exp2", "exp2(x) = 1 + x P(x)", 0, 1, *tail_of(exp2, one, 1), 5),
    Fit("native_log2", "log2(1 + x) = x P(x)", -0.293, 0.4143, *tail_of(lambda x: (1 + x).ln() / LN2, zero, 1), 7),
    Fit("half_log2", "log2(1 + x) = x P(x)", -0.293, 0.4143, *tail_of(lambda x: (1 + x).ln() / LN2, zero, 1), 4),
    Fit("native_sinpi", "sinpi(x) = x P(x^2)", 0, 0.25,
        *exact_at(0.25, *odd_tail_of(lambda x: sin(PI * x), Decimal(0), 1)), 4),
]
# fmt: on


@dataclass(frozen=True)
class Sample:
    x: Decimal
    target: Decimal
    weight: Decimal

    def error(self, coefficients: list[Decimal]) -> Decimal:
        total = Decimal(0)
        for coefficient in reversed(coefficients):
            total = total * self.x + coefficient
        return self.weight * (total - self.target)


def solve(rows: list[list[Decimal]]) -> list[Decimal]:
    """Gauss-Jordan elimination of an augmented matrix."""
    for column in range(len(rows)):
        rows[column:] = sorted(rows[column:], key=lambda row: -abs(row[column]))
        pivot = [value / rows[column][column] for value in rows[column]]
        rows = [[value - row[column] * p for value, p in zip(row, pivot, strict=True)] for row in rows]
        rows[column] = pivot
    return [row[-1] for row in rows]


def least_squares(samples: list[Sample], emphases: list[Decimal], fixed: list[Decimal], terms: int) -> list[Decimal]:
    """The coefficients, starting with the fixed ones, that give the least sum of emphasis * error^2."""
    moments, projections = [Decimal(0)] * 2 * terms, [Decimal(0)] * 2 * terms
    for sample, emphasis in zip(samples, emphases, strict=True):
        moment, projection = emphasis * sample.weight**2, -emphasis * sample.weight * sample.error(fixed)
        for k in range(2 * terms):
            moments[k] += moment
            projections[k] += projection
            moment *= sample.x
            projection *= sample.x
    free = range(len(fixed), terms)
    return fixed + solve([[*(moments[i + k] for k in free), projections[i]] for i in free])


def minimax(samples: list[Sample], terms: int, type_name: str) -> list[Decimal]:
    """Lawson's algorithm. Each coefficient is then rounded in turn, and those after it make up for that."""
    emphases = [Decimal(1)] * len(samples)
    fixed: list[Decimal] = []
    while len(fixed) < terms:
        for _ in range(LAWSON_ROUNDS):
            coefficients = least_squares(samples, emphases, fixed, terms)
            emphases = [e * abs(sample.error(coefficients)) for sample, e in zip(samples, emphases, strict=True)]
            floor = max(emphases) / 1000
            emphases = [e + floor for e in emphases]
        fixed.append(rounded(coefficients[len(fixed)], type_name))
    return fixed


def rounded(value: Decimal, type_name: str) -> Decimal:
    return Decimal(struct.unpack("f", struct.pack("f", value))[0] if type_name == "float" else float(value))


def literal(value: Decimal, type_name: str) -> str:
    mantissa, exponent = float(value).hex().split("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{'f' if type_name == 'float' else ''}"


def horner(name: str, variable: str, literals: list[str], type_name: str) -> list[str]:
    steps = [f"  {name} = multiply_add({name}, {variable}, {c});" for c in reversed(literals[:-1])]
    return [f"  {type_name} {name} = {literals[-1]};", *steps]


def definition(fit: Fit, type_name: str, terms: int) -> list[str]:
    places = [(1 - math.cos(math.pi * (k + 0.5) / GRID_POINTS)) / 2 for k in range(GRID_POINTS)]
    grid = [Decimal(fit.low + (fit.high - fit.low) * place) for place in places]
    samples = [Sample(x, fit.target(x), fit.weight(x)) for x in grid]
    coefficients = minimax(samples, terms, type_name)
    bits = math.log2(max(abs(sample.error(coefficients)) for sample in samples))

    literals = [literal(c, type_name) for c in coefficients]
    if terms <= LONGEST_CHAIN:
        body = [*horner("sum", "x", literals, type_name), "  return sum;"]
    else:
        body = horner("even", "x * x", literals[2::2], type_name) + horner("odd", "x * x", literals[1::2], type_name)
        body += [f"  return multiply_add(multiply_add(even, x, odd), x, {literals[0]});"]
    return [
        f"// {fit.meaning}, where P takes {fit.low} to {fit.high}. The weighted error is 2^{bits:.1f}.",
        f"INLINE {type_name} {fit.name}_polynomial({type_name} x) {{",
        *body,
        "}",
        "",
    ]


def main() -> None:
    lines = ["// Minimax polynomials, written by fit-polynomials.py.", "#pragma once", ""]
    lines += ['#include "precision.h"', "", "#if PRECISION == 32", ""]
    lines += [line for fit in FITS if fit.float_terms for line in definition(fit, "float", fit.float_terms)]
    lines += ["#else", ""]
    lines += [line for fit in FITS if fit.double_terms for line in definition(fit, "double", fit.double_terms)]
    Path(__file__).with_name("polynomials.h").write_text("\n".join([*lines, "#endif", ""]))


if __name__ == "__main__":
    main()
