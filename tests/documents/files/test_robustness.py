"""However a file was saved, and whatever is in it, the reader gives the same blocks or a clear error."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import derivations as dv
from derivations.documents.files import Access, read_document

PIECES = r"""
\def \edef \let \newcommand \newenvironment \NewDocumentCommand \NewEnviron \newif \a \b \ifa \atrue \if
\ifx \ifnum \ifcase \or \else \fi \iffalse \unless \ifthenelse \equal \iftoggle \@ifnextchar \csname
\endcsname \expandafter \string \global \begin{a} \end{a} \begin \end {align} {comment} {document}
{tikzpicture} \ensuremath \input \import \usepackage \documentclass \DeclareOption \ProcessOptions \endinput
\verb \url \newtheorem \section { } { } {} [ ] $ $$ \[ \] #1 # % 1 = x * {m} {o} {d} ``` ::: {math}
\foreach \@for \do in := , ... \MakeShortVerb \mint {v} | ^ {include} !!! > --- {% %} math <!-- --> ` \
"""


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]), max_size=25),
    st.sampled_from(["a.tex", "a.md", "a.qmd"]),
)
def test_any_text_gives_blocks_or_an_input_error(tmp_path, pieces, name):
    path = tmp_path / name
    try:
        warnings = read_document(path, access=Access(tmp_path, (path, "".join(pieces)))).warnings
    except dv.InputError as error:
        warnings = [str(error)]
    assert all(each.startswith(f"{path}:") for each in warnings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "latin-1"])
@pytest.mark.parametrize("words", ["", "é", "Größe × 2² ", "é" * 31])
def test_every_file_of_a_document_may_have_its_own_encoding(typeset, write, encoding, words):
    write(f"\\def\\c{{±}}%{words}\r\n".encode(encoding), "macros.tex")
    text = f"{words}\\input{{macros}}\r\n$a × b² \\c$\r\n"
    assert typeset(text.encode(encoding), "a.tex") == ("a×b²±", [])
