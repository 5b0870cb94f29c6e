"""Decide claims about matrices with `derivations` and with sympy; compare answers and CPU time.

    python benchmarks/matrices.py

The true claims are the model-labelled laws of tests/soundness/matrix_laws.txt. Each gets one slip that the
oracle there finds false. sympy is given the equations that it can state, which assume at most a sign.
"""

import ast
import operator
import signal
import statistics
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import sympy

import derivations as dv

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from soundness.matrix_audit import fits, is_false
from soundness.matrix_claims import LAWS, claim_of, names_in, slipped
from soundness.matrix_oracle import Misfit, parse

CPU_SECONDS = 2  # for each claim; sympy does not return on some
SYMPY_NAMES = {
    "inv": sympy.Inverse,
    "tr": sympy.trace,
    "det": sympy.Determinant,
    "eye": sympy.Identity,
    "ones": lambda size: sympy.OneMatrix(size, 1),
    "diag": sympy.DiagMatrix,
    "norm": lambda array: sympy.sqrt(sympy.trace(array.T * array)),
    "grad": lambda body, variable: body.diff(variable),
    "diff": lambda body, variable: body.diff(variable),
    "hessian": lambda body, variable: body.diff(variable).diff(variable),
    "log": sympy.log,
    "exp": sympy.exp,
    "abs": sympy.Abs,
}
OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Div: operator.truediv, ast.Pow: operator.pow}


def slip_of(law):
    random = Random(law.statement)
    for _ in range(12):
        with suppress(Misfit):
            if fits(claim := slipped(random, law)) and is_false(claim):
                return claim
    return None


def with_derivations(claim):
    return {"proved": True, "refuted": False}.get(dv.prove(claim.statement, claim.assumptions).status)


def in_sympy(node, symbols):
    """sympy has no 1 by 1 matrix that is a number, so a trace makes it one."""
    if isinstance(node, ast.Constant | ast.Name):
        return sympy.Integer(node.value) if isinstance(node, ast.Constant) else symbols[node.id]
    if isinstance(node, ast.Call):
        return SYMPY_NAMES[node.func.id](*(in_sympy(arg, symbols) for arg in node.args))
    if isinstance(node, ast.Attribute):
        return in_sympy(node.value, symbols).T
    if isinstance(node, ast.UnaryOp):
        return -in_sympy(node.operand, symbols)
    left, right = in_sympy(node.left, symbols), in_sympy(node.right, symbols)
    value = OPERATIONS.get(type(node.op), operator.mul)(left, right)
    return sympy.trace(value) if getattr(value, "shape", None) == (1, 1) else value


def is_zero(value):
    return value == 0 or isinstance(value, sympy.ZeroMatrix)


def with_sympy(claim):
    """Only 0 counts as true, and any other result as false. An exception leaves the claim open."""
    tree, names = parse(claim.statement), names_in(claim.statement).union(*claim.shapes.values())
    symbols = {
        name: sympy.Integer(name) if name.isdigit() else sympy.Symbol(name, real=True) for name in names
    }
    symbols |= {
        name: sympy.MatrixSymbol(name, *map(symbols.get, shape)) for name, shape in claim.shapes.items()
    }
    with suppress(Exception):
        left, right = (in_sympy(side, symbols) for side in (tree.left, *tree.comparators))
        gap = (left if right == 0 else left - right).doit().expand()
        return is_zero(gap) or is_zero(sympy.simplify(gap))
    return None


def sympy_can_state(claim):
    tree = parse(claim.statement)
    calls = {node.func.id for node in ast.walk(tree) if isinstance(node, ast.Call)}
    is_equation = isinstance(tree, ast.Compare) and isinstance(tree.ops[0], ast.Eq)
    is_plain = all(each.endswith("> 0") and "(" not in each for each in claim.premises)
    return is_equation and is_plain and "[" not in claim.statement and calls <= SYMPY_NAMES.keys()


class OutOfTime(BaseException):
    """sympy catches ordinary exceptions."""


def out_of_time(*_):
    raise OutOfTime


def report(name, decide, rows):
    tally, times = Counter(), []
    for claim, truth in rows:
        start = time.process_time()
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS if decide is with_sympy else 0)
            answer = decide(claim)
        except (dv.InputError, OutOfTime):
            answer = None
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        times.append(time.process_time() - start)
        tally["open" if answer is None else "right" if answer == truth else "wrong"] += 1
    counts = "".join(f"{tally[column]:>7}" for column in ("right", "wrong", "open"))
    print(
        f"{name:<44}{len(rows):>7}{counts}{statistics.median(times) * 1000:>11.1f}{sum(times):>9.1f}",
        flush=True,
    )


def main():
    signal.signal(signal.SIGVTALRM, out_of_time)
    rows = [(law, True) for law in LAWS] + [(slip, False) for slip in map(slip_of, LAWS) if slip]
    shared = [row for row in rows if sympy_can_state(row[0])]
    lines = Path(__file__).with_name("matrix_cookbook.txt").read_text().splitlines()
    print(f"{'':<44}{'claims':>7}{'right':>7}{'wrong':>7}{'open':>7}{'median ms':>11}{'total s':>9}")
    report("derivations, all claims", with_derivations, rows)
    report("derivations, those that sympy can state", with_derivations, shared)
    report("sympy, those that it can state", with_sympy, shared)
    report(
        "derivations, The Matrix Cookbook",
        with_derivations,
        [(claim_of(e), True) for e in lines if e[0] != "#"],
    )


if __name__ == "__main__":
    main()
