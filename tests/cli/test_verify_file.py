"""`derivations verify FILE.py`."""

import json

import pytest

START = "from derivations import Theorem\n"
SQUARE = 'Theorem("A square", steps=["(a + 1)**2 = a**2 + {}*a + 1"])'
WAYS = {
    "assigned": "square = {}",
    "asserted": "square = {}\nassert square.verify()",
    "list": "results = [{}]",
    "dict": "results = dict(square={})",
    "class": "class Results:\n    square = {}",
}


@pytest.fixture
def verify(cli, tmp_path):
    def run(source, *options):
        (tmp_path / "mine.py").write_text(START + source)
        return cli("verify", str(tmp_path / "mine.py"), *options)

    return run


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("factor", "status", "word"), [(2, 0, "proved"), (3, 1, "refuted")])
def test_the_exit_status_is_the_theorems(verify, way, factor, status, word):
    done = verify(WAYS[way].format(SQUARE.format(factor)))
    assert (done.status, done.out.split()[0]) == (status, word)


def test_it_imports_its_neighbours_and_what_it_prints_does_not_spoil_the_json(verify, tmp_path):
    (tmp_path / "neighbour_of_mine.py").write_text("LINE = 'a + a = 2*a'")
    source = "from neighbour_of_mine import LINE\nprint('hello')\nt = Theorem('t', steps=[LINE])\nsame = [t]"
    (found,) = json.loads(verify(source, "--format", "json").out)["theorems"]
    assert (found["name"].endswith("mine.py::t"), found["status"]) == (True, "proved")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "mine.py has no theorem"),
        ("x = (", "mine.py:2: SyntaxError"),
        ("\nx = 1/0", "mine.py:3: ZeroDivisionError: division by zero"),
        ("raise SystemExit(0)", "mine.py:2: SystemExit"),
        ("t = Theorem('t', steps=['a +'])", "mine.py:2: "),
        ("t = Theorem('t', steps=['a = a'], assume='1 < a < 0')", "mine.py::t: the assumptions contradict"),
        (f"t = {SQUARE.format(2)}\nassert False", "mine.py:3: AssertionError"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(verify, source, message):
    done = verify(source)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_a_missing_file_is_named(cli):
    assert cli("verify", "absent.py")[::2] == (2, "error: there is no file absent.py\n")
