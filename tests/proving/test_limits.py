"""Huge inputs, the budget, the time limit, threads, Ctrl-C and the worker process."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import derivations as dv
from derivations.search import worker

PINSKER = ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)**2", ["0 < p < 1", "0 < q < 1"])
NEEDS_SYMPY = "Integral(atan(x)*x**2, (x, 0, 1)) = pi/12 - 1/6 + log(2)/6"
# Each claim, with the outcomes that would be right.
MONSTERS = {
    "9**9**9**9 = 1": {"refuted", "undecided"},
    "9**9**9**9 > 0": {"proved"},
    "(a + b + c + d + 1)**100000 = 1": {"refuted"},
    "(a + b + c + d + 1)**100000 = (a + b + c + d + 1)**99999*(a + b + c + d + 1)": {"proved", "undecided"},
    "exp(exp(exp(exp(100)))) > 0": {"proved"},
    "exp(exp(exp(exp(100)))) = 5": {"refuted", "undecided"},
    "Sum(k, (k, 1, 10**12)) = 500000000000500000000000": {"proved"},
    "Sum(sin(k**2), (k, 1, 10**12)) = 0": {"undecided"},
    "factorial(10**9) = 1": {"refuted"},
    "(" * 20_000 + "x" + ")" * 20_000 + " = x": {"refused"},
}
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and resource limits")


def python(script, **options):
    return subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, **options)


@posix_only
def test_monsters_end_within_a_gigabyte_with_a_verdict_or_a_refusal():
    script = """if True:
        import json, re, sys, derivations as dv
        for claim in json.load(sys.stdin):
            try:
                verdict = dv.prove(claim, timeout=300)
                print(verdict.status if "time limit" not in str(verdict) else "late")
            except dv.InputError:
                print("refused")
        # Unlike ru_maxrss, this peak is not inherited from the process that runs the tests.
        print(re.search("VmHWM:[^0-9]*([0-9]+)", open("/proc/self/status").read())[1])
    """
    output, _ = python(script, stdin=subprocess.PIPE).communicate(json.dumps(list(MONSTERS)))
    *outcomes, kilobytes = output.split()
    for (claim, right), outcome in zip(MONSTERS.items(), outcomes, strict=True):
        assert outcome in right, claim[:80]
    assert int(kilobytes) < 2**20


def test_a_spent_budget_gives_undecided_the_same_way_each_time_and_a_larger_one_decides():
    first, second = (dv.prove(*PINSKER, budget=2000) for _ in range(2))
    assert first.status == "undecided"
    assert "budget of 2,000 ran out" in first.reason
    assert first.to_dict() == second.to_dict()
    assert dv.prove(*PINSKER).status == "proved"


@pytest.mark.parametrize("budget", [1, 3, 10, 30, 100, 300, 1000, 3000])
def test_no_budget_gives_a_wrong_verdict_or_an_exception(budget):
    true = dv.prove("Integral(abs(x), (x, -a, a)) = a**2", "a > 0", budget=budget)
    false = dv.prove("exp(x) > 1 + x", budget=budget)
    assert true.status in ("proved", "undecided")
    assert false.status in ("refuted", "undecided")


def test_the_time_limit_gives_undecided_and_says_so():
    verdict = dv.prove(*PINSKER, timeout=1e-9)
    assert verdict.status == "undecided"
    assert "time limit" in verdict.reason


def test_threads_get_the_verdicts_of_the_main_thread():
    claims = [
        "log(x) <= x - 1",
        "exp(x) > 1 + x",
        "x**4 + 1 >= x",
        "atan(exp(-50)) = exp(-50)",
        NEEDS_SYMPY,
    ] * 2
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda claim: dv.prove(claim, timeout=300).to_dict(), claims))
    assert verdicts == [dv.prove(claim, timeout=300).to_dict() for claim in claims]
    assert {verdict["status"] for verdict in verdicts} == {"proved", "refuted"}


def test_a_worker_that_dies_is_replaced():
    process = worker.start().process
    process.kill()
    process.wait()
    assert dv.prove(NEEDS_SYMPY, timeout=300).status == "proved"


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@posix_only
def test_no_worker_outlives_its_program():
    script = f"""if True:
        import derivations as dv
        from derivations.search import worker
        print(dv.prove({NEEDS_SYMPY!r}, timeout=300).status, worker.start().process.pid)
    """
    status, pid = python(script).communicate()[0].split()
    assert status == "proved"
    assert not is_running(int(pid))


@posix_only
@pytest.mark.parametrize("claim", [PINSKER, (NEEDS_SYMPY,)], ids=["in the kernel", "in the worker"])
def test_ctrl_c_raises_keyboard_interrupt_and_leaves_the_prover_usable(claim):
    script = f"""if True:
        import signal, derivations as dv
        from derivations.search import worker
        signal.signal(signal.SIGINT, signal.default_int_handler)
        dv.prove("x**4 + 1 >= x")
        try:
            print(worker.start().process.pid, flush=True)
            while True:
                dv.prove(*{claim!r}, timeout=300)
        except KeyboardInterrupt:
            print("interrupted", dv.prove("x**4 + 1 >= x").status)
    """
    process = python(script)
    try:
        pid = int(process.stdout.readline())
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.2)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120)[0].split() == ["interrupted", "proved"]
    finally:
        process.kill()
    assert not is_running(pid)
