"""What the commands and environments of LaTeX and of common packages do in running text."""

import re

from .macros import MANDATORY, OPTION, STAR, Macro

CODE_ENVIRONMENT = re.compile(
    r"(?:[BL]|sp|py|sage|semi|boxed|Save)?[vV]erbatim\*?|lstlisting|tcblisting|minted|alltt|comment"
    r"|filecontents\*?|luacode\*?|asy(?:def)?|py(?:code|block|console)|sage(?:silent|block)"
    r"|S(?:input|output|code)|Code(?:In|Out)put"
)
NO_ARGUMENT = frozenset((
    "tikzpicture", "pgfpicture", "pspicture", "picture", "tikzcd", "algorithmic",
    "choices", "oneparchoices", "checkboxes", "multipleChoice", "selectAll",  # mostly wrong on purpose
))  # fmt: skip
LEVELS = {
    r"\part": 1, r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4, r"\frametitle": 4,
    r"\paragraph": 5,
}  # fmt: skip
CLOSERS = {r"\[": r"\]", r"\(": r"\)"}
# The arguments of these are not typeset as text.
SILENT = {
    f"\\{name}": Macro((" ",), (STAR, *[OPTION] * options, *[MANDATORY] * count))
    for names, options, count in (
        ("label ref eqref pageref url vspace hspace phantom hphantom vphantom typeout message", 0, 1),
        ("hypersetup tikzset pgfplotsset lstset", 0, 1),
        ("index includegraphics", 1, 1),
        ("cite citep citet", 2, 1),
        ("pdfbookmark", 1, 2),
        ("markboth", 0, 2),
        ("addcontentsline", 0, 3),
    )
    for name in names.split()
} | {r"\newcolumntype": Macro((), (MANDATORY, OPTION, MANDATORY))}
# These take an address or code. The number is that of the arguments before it.
LITERALS = dict.fromkeys((r"\url", r"\href", r"\nolinkurl", r"\doi", r"\verb", r"\Verb", r"\lstinline"), 0)
LITERALS |= {r"\mint": 1, r"\mintinline": 1}
CODE_MARKERS = frozenset((r"\MakeShortVerb", r"\DefineShortVerb", r"\lstMakeShortInline"))
CODE_UNMARKERS = frozenset((r"\DeleteShortVerb", r"\UndefineShortVerb", r"\lstDeleteShortInline"))
ONLY_IN_MATH = frozenset((
    r"\frac", r"\dfrac", r"\sum", r"\prod", r"\int", r"\sqrt", r"\left", r"\cdot", r"\leq", r"\geq",
))  # fmt: skip
# The whole content of an environment, with an equals sign but no word and no formula in it.
BARE_EQUATION = re.compile(
    r"(?=[^=]{1,300}=)(?:\\(?!begin|end|[\[(])(?:[a-zA-Z]++|.)|(?![^\W\d_]{3})[^\\$%]){1,1000}+\\end"
)
COLUMNS = {"tabular": 1, "longtable": 1, "tabular*": 2, "tabularx": 2, "tabulary": 2}  # may hold a lone $
THEOREM_DEFINERS = frozenset((r"\newtheorem", r"\spnewtheorem", r"\newtcbtheorem", r"\newmdtheoremenv"))


def hides_its_content(environment: str) -> bool:
    return environment in NO_ARGUMENT or bool(CODE_ENVIRONMENT.fullmatch(environment))
