"""Removes one condition at a time from the trusted code, and counts how often a test notices. Needs Unix.

python benchmarks/mutation.py [MUTANTS] [SEED]
"""

import ast
import importlib
import os
import pickle
import random
import resource
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import coverage
import pytest

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("kernel", "probability", "elaboration")
TESTS = (*(f"tests/{each}" for each in FOLDERS), "tests/proving/test_rules.py")
# To rewrite assertions, pytest would load the package itself, and so miss the mutant.
OPTIONS = ("-q", "-x", "-p", "no:cacheprovider", "--assert=plain")
SECONDS_OF_TESTS = 3.0
OPPOSITE = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
OPPOSITE_SIGN = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
OUTCOMES = ("killed", "ran out of time", "survived", "not reached")


class Mutant(NamedTuple):
    kind: str
    path: Path
    node: ast.stmt | ast.expr
    replacement: ast.AST

    def code(self) -> Any:
        def place(node: ast.AST) -> tuple[object, ...]:
            return type(node), *(getattr(node, name) for name in node._attributes)

        class Replace(ast.NodeTransformer):
            def visit(inner, node: ast.AST) -> ast.AST:
                is_it = place(node) == place(self.node)
                return ast.copy_location(self.replacement, node) if is_it else inner.generic_visit(node)

        tree = Replace().visit(ast.parse(self.path.read_bytes()))
        return compile(ast.fix_missing_locations(tree), self.path, "exec")


def changes(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.Expr(ast.Call(ast.Name(name))) if name.startswith("need"):
            yield "Delete a required subgoal", ast.Pass()
        case ast.Name("need_true"):
            yield "Ask that a subgoal be never false, not that it be true", ast.Name("need", ast.Load())
        case ast.If(_, [ast.Raise(ast.Name("NotShown") | ast.Call(ast.Name("Unsupported")))], []):
            yield "Skip a guard that gives up", ast.Pass()
        case ast.BoolOp(op, values):
            for place in range(len(values)):
                rest = values[:place] + values[place + 1 :]
                yield "Drop an operand of `and` or `or`", ast.BoolOp(op, rest) if rest[1:] else rest[0]
        case ast.Name("all"):
            yield "Replace `all` by `any`", ast.Name("any", ast.Load())
        case ast.Compare(left, [op], right) if type(op) in OPPOSITE:
            yield "Swap a strict comparison and a weak one", ast.Compare(left, [OPPOSITE[type(op)]()], right)
        case ast.Constant(str(sign)) if sign in OPPOSITE_SIGN:
            yield "Swap a strict comparison and a weak one", ast.Constant(OPPOSITE_SIGN[sign])


def mutants() -> Iterator[Mutant]:
    for path in sorted(path for each in FOLDERS for path in (ROOT / "derivations" / each).rglob("*.py")):
        functions = (each for each in ast.walk(ast.parse(path.read_bytes())) if type(each) is ast.FunctionDef)
        for node in dict.fromkeys(node for each in functions for node in ast.walk(each)):
            yield from (Mutant(kind, path, node, new) for kind, new in changes(node))


def in_a_child(work: Callable[[], int], seconds: float) -> int:
    """The exit status. A child shares the libraries that are loaded, and imports the package afresh."""
    sys.stdout.flush()
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    resource.setrlimit(resource.RLIMIT_CPU, (int(seconds),) * 2)
    os._exit(work())


def trace(file: Path) -> int:
    """Store what each test costs, and which tests reach each line."""
    tracer, costs = coverage.Coverage(data_file=None, include=f"{ROOT}/derivations/*"), {}

    class Plugin:
        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
            tracer.switch_context(item.nodeid)
            start = time.process_time()
            result = yield
            costs[item.nodeid] = time.process_time() - start
            return result

    with tracer.collect():
        status = pytest.main([*OPTIONS, *TESTS], plugins=[Plugin()])
    data = tracer.get_data()
    reach = {path: data.contexts_by_lineno(path) for path in data.measured_files()}
    file.write_bytes(pickle.dumps((costs, reach)))
    return status


def tests_for(mutant: Mutant, costs: dict[str, float], reach: dict[str, dict[int, list[str]]]) -> list[str]:
    """Those of its own module come first, and cheap ones before costly ones."""
    reaching = set(reach.get(str(mutant.path), {}).get(mutant.node.lineno, ())) & set(costs)
    chosen, spent = [], 0.0
    for test in sorted(reaching, key=lambda each: (f"test_{mutant.path.name}" not in each, costs[each])):
        if spent < SECONDS_OF_TESTS:
            chosen.append(test)
            spent += costs[test]
    return chosen


def run_against(mutant: Mutant, tests: list[str]) -> int:
    original, waiting = SourceFileLoader.get_code, {str(mutant.path): mutant.code()}
    SourceFileLoader.get_code = lambda loader, name: waiting.pop(loader.path, None) or original(loader, name)
    status = pytest.main([*OPTIONS, *tests])
    return pytest.ExitCode.USAGE_ERROR if waiting else status


def outcome(mutant: Mutant, tests: list[str]) -> str:
    if not tests:
        return "not reached"
    status = in_a_child(partial(run_against, mutant, tests), 5 * SECONDS_OF_TESTS)
    if status == pytest.ExitCode.USAGE_ERROR:
        raise SystemExit(f"{tests[0]} did not run with the mutant of {mutant.path.name}:{mutant.node.lineno}")
    return "survived" if status == 0 else "ran out of time" if status < 0 else "killed"


def main(size: int = 200, seed: int = 0) -> None:
    os.chdir(ROOT)
    sys.path.insert(0, str(ROOT))
    for library in ("flint", "hypothesis", "mpmath", "sympy", "z3"):
        importlib.import_module(library)
    with TemporaryDirectory() as folder:
        if in_a_child(partial(trace, file := Path(folder, "reach")), 3600):
            raise SystemExit("the tests fail without any mutant")
        costs, reach = pickle.loads(file.read_bytes())
    everything, counts = list(mutants()), defaultdict(Counter[str])
    for mutant in random.Random(seed).sample(everything, min(size, len(everything))):
        result = outcome(mutant, tests_for(mutant, costs, reach))
        counts[mutant.kind][result] += 1
        if result != "killed":
            old, new = (ast.unparse(each).splitlines()[0][:90] for each in mutant[2:])
            print(f"{result}: {mutant.path.relative_to(ROOT)}:{mutant.node.lineno}: {old}  ->  {new}")
    print(f"\n{size} of {len(everything)} mutants\n\n| Mutation | {' | '.join(OUTCOMES)} |")
    for kind, found in (*sorted(counts.items()), ("Total", sum(counts.values(), Counter()))):
        print(f"| {kind} | {' | '.join(str(found[each]) for each in OUTCOMES)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
