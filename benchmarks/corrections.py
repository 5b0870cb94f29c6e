"""How many slips `check` finds that authors of public notes later corrected, each in its whole file.

    python benchmarks/corrections.py CLONES

CLONES holds a git clone of each repository in corrections.jsonl, as `owner+name`. The rows are one-line
changes to a formula in commits that speak of a fix, model-labelled as slips. Many cannot be told from the
file alone. A slip is found if its line or the next is blamed, and the corrected line is not.
"""

import io
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import derivations as dv

INCLUDED = ("*.tex", "*.sty", "*.cls")


def blamed_lines(clone: Path, commit: str, path: str) -> set[int]:
    wanted = [path]
    if path.endswith(".tex"):
        tree = subprocess.check_output(
            ["git", "-C", clone, "ls-tree", "-r", "--name-only", commit], text=True
        )
        nearby = (Path(name) for name in tree.splitlines() if any(map(Path(name).match, INCLUDED)))
        wanted += (str(each) for each in nearby if len(each.parts) == 1 or each.suffix != ".tex")
    archive = subprocess.check_output(["git", "-C", clone, "archive", commit, "--", *wanted])
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        steps = dv.check(document := Path(folder, path)).steps
    return {step.line for step in steps if step.path == document and step.status in ("refuted", "suspect")}


def main(clones: Path) -> None:
    rows = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text().splitlines()]
    found = 0
    for row in rows:
        clone, path = clones / row["repo"].replace("/", "+"), row["path"]
        is_found = bool(blamed_lines(clone, row["before"], path) & {row["line"], row["line"] + 1})
        is_found = is_found and row["corrected_line"] not in blamed_lines(clone, row["after"], path)
        found += is_found
        print("found " if is_found else "missed", f"{row['repo']} {path}:{row['line']}", flush=True)
    print(f"{found} of {len(rows)} found")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
