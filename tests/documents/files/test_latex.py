"""A LaTeX file gives the formulas that it typesets, with their macros expanded, and no others."""

import pytest

import derivations as dv
from derivations.documents.files import Access, read_document
from derivations.documents.files.blocks import Boundary, Directive, Math
from derivations.documents.files.sources import MAX_FILE_BYTES

LITERAL = [
    (r"\url{a.org/b%20c} $a$ \href{a.org/%7E$}{see $b$} $c$", "a b c"),
    (r"\verb|%| $a$ \verb*+$x$+ \verb{$x{ $b$", "a b"),
    (r"\lstinline[language=R]{df$x} $a$ \lstinline!%! \mintinline{r}{d$x} \mintinline{r}|$| $b$", "a b"),
    (r"\def\note#1{#1} \note{\url{a%20b} $a$}", "a"),
    ("\\begin{verbatim}\n% $x$ \\iffalse {\n\\end{verbatim} $a$", "a"),
    (r"\index{$x$} \section[$x$]{$a$} \begin{tabular}{>{$}c} $b$ \end{tabular}", "a b"),
    (r"\url|a%b| $a$ \url{a/{b}%20} $b$ \href[new]{a%20}{$c$} \doi{10.1/a%20b} $d$", "a b c d"),
    (r"\let\link\url \def\code{\lstinline} \link{a%20b} \code{d$x} $a$", "a"),
    (r"\NewDocumentCommand\code{v}{#1} \code|$x$| \mint{r}|%| $a$", "a"),
    (r"\newmintinline[py]{python}{} \newminted{r}{} \py{1 % 2} \begin{rcode}$x$\end{rcode} $a$", "a"),
    (r"\MakeShortVerb{\|} |%| |$x$| $|a|$ \DeleteShortVerb{\|} |$b$|", "|a| b"),
    (r"\begin{Sinput} d$x \end{Sinput} $a$", "a"),
    (r"50\% $a$ \\% $x$", "a"),
]
ENVIRONMENTS = [
    (r"\newenvironment{q}{\begin{equation}}{\end{equation}} \begin{q}a\end{q} $b$", "a b"),
    (r"\newenvironment{q}[1][z]{\[#1+}{\]} \begin{q}a\end{q} \begin{q}[y]b\end{q}", "z+a y+b"),
    (r"\newenvironment{q}{\align}{\endalign} \begin{q}a\end{q} $b$", "a b"),
    (r"\newenvironment{m}{\left(}{\right)} $\begin{m}a\end{m}$", r"\left(a\right)"),
    (r"\NewEnviron{q}{\begin{gather}\BODY\end{gather}} \begin{q}a\end{q} $b$", "a b"),
    (r"\NewEnviron{q}{} \begin{q}$x$\end{q} $a$", "a"),
    (r"\NewDocumentEnvironment{q}{o +b}{}{} \begin{q}[1]$x$\end{q} $a$", "a"),
    (r"\excludecomment{q} \includecomment{r} \begin{q}$x$\end{q} \begin{r}$a$\end{r}", "a"),
    (r"\newenvironment{q}{\comment}{\endcomment} \begin{q}$x$\end{q} $a$", "a"),
    (r"\newenvironment{q}{}{} \let\q\comment \let\endq\endcomment \begin{q}$x$\end{q} $a$", "a"),
    (r"\newenvironment{q}{\setbox0\vbox\bgroup}{\egroup} \begin{q}$x$\end{q} $a$", "a"),
    (r"\newenvironment{q}{\begin{tikzpicture}}{\end{tikzpicture}} \begin{q}$x$\end{q} $a$", "a"),
    (r"\lstnewenvironment{R}[1][]{}{} \begin{R} d$x % \end{R} $a$", "a"),
    (r"\begin{empheq}[left=\empheqlbrace]{align}a\end{empheq} \ensuremath{b^{2}}", "a b^{2}"),
    (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\let\bq\be\def\eq{\ee} \bq a\eq", "a"),
    (r"\def\[#1\]{\begin{align}#1\end{align}} \[a\]", "a"),
    (r"\newenvironment{q}{\expandafter\comment}{\expandafter\endcomment} \begin{q}$x$\end{q} $a$", "a"),
    (r"\begin{numcases}{f=} a \end{numcases}", r"f=\begin{cases}a\end{cases}"),
    (r"\begin{box}[width=3cm] If n = 1, $a$. \end{box}", "a"),
    (r"\begin{document} $a$ \end{document} $x$", "a"),
]
CONDITIONS = [
    (r"\iftrue $a$ \else $x$ \fi \iffalse $x$ \else $b$ \fi \if0 $x$ \fi", "a b"),
    (r"\newif\ifd \ifd $x$ \fi \dtrue \ifd $a$ \fi {\dfalse} \unless\ifd $x$ \else $b$ \fi", "a b"),
    (r"\newif\ifd \iffalse \ifd $x$ \else $x$ \fi \newif\ife $p \iff q$ \iftoggle{t}{}{} \fi $a$", "a"),
    ("\\iffalse % \\fi\n $x$ \\fi $a$", "a"),
    (r"\def\blind{1} \if1\blind $a$ \fi \if0\blind $x$ \fi \ifnum\blind>0 $b$ \else $x$ \fi", "a b"),
    (r"\def\n{1} \ifcase\n $x$ \or $a$ \or $x$ \else $x$ \fi \ifcase 7 $x$ \else $b$ \fi", "a b"),
    (r"\def\p{u}\def\q{u} \ifx\p\q $a$ \fi \ifdefined\p $b$ \else $x$ \fi", "a b"),
    (r"\newtoggle{t} \iftoggle{t}{$x$}{$a$} \toggletrue{t} \iftoggle{t}{$b$}{$x$}", "a b"),
    (r"\newboolean{t}\setboolean{t}{true} \ifthenelse{\not\boolean{t}}{$x$}{$a$} \ift $b$ \fi", "a b"),
    (r"\def\e{} \ifdefempty\e{$a$}{$x$} \ifnumcomp{1}{>}{2}{$x$}{$b$} \IfStrEq{u}{v}{$x$}{$c$}", "a b c"),
    (r"\newcommand\E[1][]{E\ifthenelse{\equal{#1}{}}{}{_#1}} $\E \E[p]$", "EE_p"),
    (r"\def\E#1{E\if\relax\detokenize{#1}\relax\else_#1\fi} $\E{} \E{\pi}$", r"EE_\pi"),
    (r"\def\E#1{E\ifx&#1&\else_#1\fi} $\E{} \E{p}$", "EE_p"),
    (r"$a\ifhmode x\fi$ \ifvmode \else \fi $b$", "a b"),
    (r"\def\R{\ifmmode R\else$R$\fi} \R $\R^2$", "R R^2"),
    ("$a$ \\endinput $b$\n$x$", "a b"),
    (r"\ifdim\textwidth>1cm \def\c{1} \else \def\c{2} \def\d{3} \fi $\c\d$", r"\c3"),
]
MACROS = [
    (r"\newcommand\drop[1]{} \def\second#1#2{#2} \drop{$x$} \second{$x$}{$a$}", "a"),
    (r"\long\def\drop#1\enddrop{} \drop $x$ \enddrop \def\hide#1{\@bsphack\@esphack} \hide{$x$} $a$", "a"),
    (r"\def\c{1} {\def\c{2} $\c$} \begin{quote}\def\c{3}\end{quote} $\def\c{4}$ $\c$", "2 1"),
    (r"{\gdef\c{1} \global\let\d\c} \AtBeginDocument{\def\e{2}} $\c\d\e$", "112"),
    (r"\def\c{1} \edef\d{\c\noexpand\c} \def\c{2} $\d$", "12"),
    (r"\NewDocumentCommand\p{s O{2} m}{\IfBooleanT{#1}{-}#3^#2} $\p{a} \p*[3]b$", "a^2-b^3"),
    (
        r"\NewDocumentCommand\p{e{_^} d()}{P\IfValueT{#1}{_#1}\IfValueT{#3}{[#3]}} $\p_q(f(a)) \p$",
        "P_q[f(a)]P",
    ),
    (r"\newcommandx\p[3][1={a,b}, 3=\pi]{#1+#2+#3} $\p{x} \p[u]{y}[v]$", r"a,b+x+\piu+y+v"),
    (r"\def\pair(#1,#2){#2+#1} $\pair(a,b)$", "b+a"),
    (r"\def\n{\@ifstar{a}{b}} $\n* \n$", "ab"),
    (r"\let\root\sqrt \renewcommand\sqrt[1]{\root{#1}} $\sqrt a$", r"\sqrt{a}"),
    (r"\DeclarePairedDelimiterX\ip[2](){#1,#2} $\ip*{a}{b}\ip[\big]cd$", r"\left(a,b\right)\left(c,d\right)"),
    (
        r"\def\all#1{\ifx\all#1\else\one{#1}\expandafter\all\fi}"
        r"\def\one#1{\expandafter\def\csname b#1\endcsname{\mathbf#1}} \all AB\all $\bA\bB$",
        r"\mathbfA\mathbfB",
    ),
    (r"\def\twice#1{\settowidth\w{#1}#1} \twice{$a$}", "a"),
    (r"\def\odd{\@internal+1} $\odd$", r"\odd"),
    (
        r"\usepackage{amsmath,physics} $\dv[2]{f}{t} \pdv{t} \dd{t}$",
        r"\frac{d^{2}f}{dt^{2}}\frac{\partial}{\partialt}\,dt",
    ),
    (r"\usepackage{physics} $\qty[a] \sin[2](b) \sin[c]$", r"\left[a\right]\sin^{2}(b)\sin\left[c\right]"),
    (r"\foreach \x in {A,...,C}{\expandafter\xdef\csname b\x\endcsname{\x}} $\bB\x$", r"B\x"),
    (r"\@for\x:=u,v\do{\expandafter\edef\csname b\x\endcsname{\x}} $\bv$", "v"),
    (r"\foreach \x/\y in {1/2,3/4}{$\x$}", r"\x"),
    (r"\usepackage[disable]{todonotes} \todo[inline]{$x$} $a$", "a"),
    (r"\usepackage{todonotes,changes} \todo{$a$} \deleted{$x$} \replaced[id=A]{$b$}{$x$}", "a b"),
    (r"$\dv{f}$", r"\dv{f}"),
]


@pytest.mark.parametrize(("text", "formulas"), [*LITERAL, *ENVIRONMENTS, *CONDITIONS, *MACROS])
def test_what_is_typeset_is_read(typeset, text, formulas):
    assert typeset(text, "a.tex") == (formulas, [])


@pytest.mark.parametrize(
    ("text", "formulas", "cause"),
    [
        (r"\begin{comment} $x$", "", r"no \end{comment}"),
        (r"\begin{tikzpicture} $x$", "", r"no \end{tikzpicture}"),
        (r"\iffalse $x$", "", r"no \fi"),
        (r"\ifhandout $x$ \else $y$ \fi $a$", "a", "cannot be settled"),
        (r"\iftoggle{t}{$x$}{$y$} $a$", "a", "cannot be settled"),
        (r"$1 + \ifnum\value{page}>2 x\else y\fi$ $a$", "a", "cannot be settled"),
        (r"\ifboolexpr{bool{t}}{$x$}{$y$} $a$", "a", "cannot be settled"),
        (r"\begin{myeq} 2 + 2 = 5 \end{myeq} $a$", "a", "looks like a formula"),
        (r"\be \frac{mass}{volume} = density \ee $a$", "a", "looks like a formula"),
        (r"\def\note#1{#1} \note{So \be x^2 = 1 \ee} $a$", "a", "looks like a formula"),
        (r"\be (x+1)^2 = 1 \ee $a$", "a", "looks like a formula"),
        (r"\ifdefined\answers $x$ \else $a$ \fi", "a", "no file defines"),
        (r"\[ x \section{B} \[a\]", "a", r"no \] closes"),
        (r"\begin{align} x \begin{equation}a\end{equation}", "a", r"no \end{align}"),
        ("$x\n\n$a$", "a", "no $ closes"),
        (r"\def\drop#1{} \drop{ $a$", "a", "no } closes"),
        (r"\def\a{\a} \a $a$", "a", "without end"),
        (r"\includeonly{b} \include{c} $a$", "a", r"\includeonly leaves 'c' out"),
    ],
)
def test_what_hides_text_gives_a_warning_with_its_line(typeset, text, formulas, cause):
    found, (warning,) = typeset("\n" + text, "a.tex")
    assert found == formulas
    assert warning.startswith("a.tex:2: ")
    assert cause in warning


@pytest.mark.parametrize(
    "command",
    [
        r"\import{sub/}{one}",
        r"\subimport*{sub}{one.tex}",
        r"\subfile{sub/one}",
        r"\InputIfFileExists{sub/one}{}{$x$} \InputIfFileExists{absent}{$x$}{}",
        r"\def\dir{sub} \input \dir/one ",
        r"\foreach \n in {one}{\input{sub/\n}}",
        r"\@input{sub/one}",
        r"\def\input@path{{sub/}} \input{one}",
    ],
)
def test_inputs_are_followed(typeset, write, command):
    write(r"$a$ \input{two}", "sub/one.tex")
    write("$b$ \\endinput\n$x$", "sub/two.tex")
    assert typeset(command + "$c$", "main.tex") == ("a b c", [])


def test_a_subfile_gives_only_its_body(typeset, write):
    write(r"\documentclass[main]{subfiles} \def\c{0} \begin{document}$\c$\end{document} $x$", "one.tex")
    assert typeset(r"\def\c{1} \subfile{one} $b$", "main.tex") == ("1 b", [])


def test_a_class_and_its_packages_give_macros_and_obey_options(typeset, write):
    write(r"\RequirePackage{own} \def\c{1} $x$ \iftrue {", "my.cls")
    write(r"\newif\ifkey \DeclareOption{key}{\keytrue} \ProcessOptions\relax", "own.sty")
    text = r"\documentclass@{my} $\c$ \ifkey $a$ \fi"
    assert typeset(text.replace("@", ""), "a.tex") == ("1", [])
    assert typeset(text.replace("@", "[key]"), "a.tex") == ("1 a", [])


@pytest.mark.parametrize(
    ("inputs", "header"),
    [
        (r"\include{parts/one}", ""),
        (r"\includeonly{other} \include{parts/one}", ""),
        (r"\input{list}", ""),
        ("% \\input{parts/one}\n", ""),
        (r"\ifunknown \input{parts/one} \fi", ""),
        ("", "% !TeX root = ../main.tex\n"),
        ("", r"\documentclass[../main]{subfiles}"),
    ],
)
def test_a_chapter_alone_has_the_macros_of_its_main_file(typeset, write, inputs, header):
    write(r"\documentclass{article} \def\c{0} \begin{document} \end{document}", "another.tex")
    write(
        rf"\documentclass{{book}} \def\c{{1}} \begin{{document}} $x$ {inputs} $y$ \end{{document}}",
        "main.tex",
    )
    write(r"\input{parts/one}", "list.tex")
    assert typeset(header + r"$\c$", "parts/one.tex") == ("1", [])


def test_a_file_that_no_main_file_inputs_gets_no_macros(typeset, write):
    write(r"\documentclass{book} \def\c{1} \label{one}", "main.tex")
    assert typeset(r"$\c$", "one.tex") == (r"\c", [])


def test_further_macros_define_settle_and_stand_in(typeset, write):
    macros = [write(r"\def\a{1} \def\b{2} \def\c{3} \newif\ifkey \keytrue $x$", "macros.tex")]
    text = r"\def\b{\@internal} \def\c{4} \ifkey $\a\b\c$ \fi"
    assert typeset(text, "a.tex", macros=macros) == ("124", [])


@pytest.mark.parametrize("figure", ["x" * (MAX_FILE_BYTES + 1), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"], ids=len)
def test_a_figure_that_cannot_be_read_is_skipped_with_a_warning(typeset, write, figure):
    write(figure, "plot.pgf")
    formulas, (warning,) = typeset(r"$a$ \input{plot.pgf} $b$", "a.tex")
    assert formulas == "a b"
    assert warning.startswith("a.tex:1: skipped plot.pgf")


@pytest.mark.parametrize(
    "command",
    [
        r"\input{../secret}",
        r"\input{@/secret}",
        r"\input{link}",
        r"\import{../}{secret}",
        r"\input{.git/config}",
    ],
)
def test_confined_inputs_stay_in_their_folder(typeset, write, tmp_path, command):
    secret = write("$s$", "secret.tex")
    write("$s$", "book/.git/config")
    (tmp_path / "book/link.tex").symlink_to(secret)
    text = command.replace("@", tmp_path.as_posix()) + "$a$"
    assert typeset(text, "book/a.tex") == ("s a", [])
    formulas, (warning,) = typeset(text, "book/a.tex", access=Access(tmp_path / "book"))
    assert formulas == "a"
    assert "leads out of" in warning


def test_confinement_covers_packages_main_files_macros_and_linked_documents(typeset, write, tmp_path):
    outside = write(r"\documentclass{book} \def\c{s} \input{book/a}", "main.tex")
    write(r"\def\d{s}", "own.sty")
    text, access = r"\usepackage{../own} $\c\d$", Access(tmp_path / "book")
    assert typeset(text, "book/a.tex") == ("ss", [])
    assert typeset(text, "book/a.tex", access=access) == (r"\c\d", [])
    (tmp_path / "book/link.tex").symlink_to(outside)
    for options in ({"path": tmp_path / "book/link.tex"}, {"text": "", "macros": outside}):
        with pytest.raises(dv.InputError, match="confined"):
            dv.check(**options, confine=tmp_path / "book")


def test_units_open_and_close_under_the_name_that_they_print(write):
    text = r"\newtheorem{ex}{Example} \section{A} \begin{ex} \item \end{ex}"
    blocks = read_document(write(text, "a.tex")).blocks
    assert [block for block in blocks if isinstance(block, Boundary)] == [
        Boundary("", 2),
        Boundary("example"),
        Boundary("item", 6),
        Boundary("example", closes=True),
    ]


def test_a_directive_in_an_argument_keeps_its_place(write):
    text = "\\def\\box#1{#1} \\box{$a$ % derivations: ignore\n $b$} \\iffalse % derivations: reset\n \\fi"
    blocks = read_document(write(text, "a.tex")).blocks
    assert [type(block) for block in blocks if isinstance(block, Math | Directive)] == [Math, Directive, Math]
