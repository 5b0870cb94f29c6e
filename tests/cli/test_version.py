import subprocess
import sys
from importlib.metadata import version

PROGRAM = """
import sys
from derivations.cli import main
try:
    main()
finally:
    print(sorted({"sympy", "z3", "flint", "numpy"} & sys.modules.keys()))
"""


def test_the_version_is_shown_without_loading_the_prover():
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, "--version"], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines() == [f"derivations {version('derivations')}", "[]"]
