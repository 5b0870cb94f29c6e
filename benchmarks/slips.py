"""How many planted slips `check` blames, by kind, and whether it blames the right documents.

    python benchmarks/slips.py [DOCUMENTS_PER_KIND]

Each document is a true derivation with random letters, numbers and prose. A mark such as <sign:+|-> in it
has the right text and then a wrong one, and one mark is set to the wrong one. The slip is found if the first
blamed line is its own, and it is repaired if an edit is offered with which the step is proved.
"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import derivations as dv
from derivations.documents.steps import DocumentStep

KINDS = ("sign", "factor", "index", "transpose", "term")
MARK = re.compile(r"<(\w+):([^|<>]*)\|([^|<>]*)>")
LEADS = ("We have", "It is not hard to see that", "Expanding,", "By a short calculation,", "Then", "")
# @a to @d are letters, @A and @B capitals, and #m and #n numbers.
DERIVATIONS = (
    r"""Q &= (#m @a - @b)^2 + #n @a @b \\
    &= #m^2 @a^2 <sign:-|+> <factor:2 \cdot|> #m @a @b + @b^2 <term:+ #n @a @b|>""",
    r"""\frac{d}{d@a} \left[ @a^{#m} e^{-#n @a} \right]
    &= <factor:#m|> @a^{#m - 1} e^{-#n @a} <sign:-|+> #n @a^{#m} e^{-#n @a} \\
    &= @a^{#m - 1} e^{-#n @a} (#m <term:- #n @a|>)""",
    r"""S &= \sum_{i=1}^n (@a_i - #m @b)^2 \\
    &= \sum_{i=1}^n @a_i^2 <sign:-|+> 2 \cdot #m @b \sum_{i=1}^n @a_i + <factor:n|> #m^2 @b^2""",
    r"""T &= \sum_{i=1}^n \sum_{j=1}^n @a_i @b_j (@c_i + #m @c_j) \\
    &= \sum_{i=1}^n \sum_{j=1}^n (@a_i @b_j @c_i + #m @a_i @b_<index:j|i> @c_<index:j|i>)""",
    r"""\frac{\partial}{\partial @a_k} \sum_{i=1}^n \left( @b_i @a_i^{#m} - \log @a_i \right)
    &= <factor:#m|> @b_k @a_k^{#m - 1} <sign:-|+> \frac{1}{@a_k}""",
    r"""D &= \sum_{t=1}^{T} (@a_{t+1} - @a_t) #m @b \\
    &= #m @b (@a_{<index:T+1|T>} <sign:-|+> @a_{<index:1|2>})""",
    r"""L &= (@a - @A @b)^\top (@a - @A @b) \\
    &= @a^\top @a <sign:-|+> <factor:2|> @b^\top @A<transpose:^\top|> @a + @b^\top @A^\top @A @b""",
    r"""\nabla_{@a} \left( \|@A @a - @b\|^2 + #m \|@a\|^2 \right)
    &= 2 @A<transpose:^\top|> (@A @a <sign:-|+> @b) <term:+ 2 \cdot #m @a|>""",
    r"""V &= \operatorname{tr}\left( (@A + #m @B)^\top @A \right) \\
    &= \operatorname{tr}(@A^\top @A) + <factor:#m|> \operatorname{tr}(@B<transpose:^\top|> @A)""",
    r"""R &= E[(#m X - @a)^2] \\
    &= #m^2 E[X^2] <sign:-|+> 2 \cdot #m @a E[X] <term:+ @a^2|> \\
    &= <factor:#m^2|#m> \operatorname{Var}(X) + (#m E[X] - @a)^2""",
    r"""G &= \log \frac{@a^{#m} (1 + @b)}{@c^{#n}} \\
    &= #m \log @a <term:+ \log(1 + @b)|> <sign:-|+> <factor:#n|> \log @c""",
)


def generated(chance: random.Random, kind: str) -> tuple[str, str, int]:
    """A true document, the same with a slip of this kind, and the line of the slip."""
    text = chance.choice([each for each in DERIVATIONS if f"<{kind}:" in each])
    letters = zip("abcdAB", (*chance.sample("abcpqrsuvwz", 4), *chance.sample("ABCFHMW", 2)), strict=True)
    values = {f"@{mark}": f" {letter}" for mark, letter in letters}
    values |= {f"#{mark}": str(n) for mark, n in zip("mn", chance.sample(range(3, 10), 2), strict=True)}
    text = re.sub(r"[@#]\w", lambda mark: values[mark[0]], text)
    text = f"{chance.choice(LEADS)}\n$$\\begin{{aligned}}\n{text}\n\\end{{aligned}}$$\n"
    slip = chance.choice([mark for mark in MARK.finditer(text) if mark[1] == kind])
    wrong = text[: slip.start()] + slip[3] + text[slip.end() :]
    return MARK.sub(r"\2", text), MARK.sub(r"\2", wrong), text.count("\n", 0, slip.start()) + 1


def alarms(text: str, folder: str) -> list[DocumentStep]:
    path = Path(folder, "notes.md")
    path.write_text(text)
    return [step for step in dv.check(path).steps if step.status in ("refuted", "suspect")]


def main(count: int) -> None:
    chance = random.Random(0)
    print(f"{'kind':10} {'found':>6} {'repaired':>9} {'false alarms':>13}   of {count}")
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            tally = Counter[str]()
            for _ in range(count):
                right, wrong, line = generated(chance, kind)
                first = [step for step in alarms(wrong, folder)[:1] if step.line == line]
                tally.update(found=len(first), repaired=sum(bool(step.repair) for step in first))
                tally.update(false=len(alarms(right, folder)))
            print(f"{kind:10} {tally['found']:6} {tally['repaired']:9} {tally['false']:13}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
