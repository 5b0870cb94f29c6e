"""Markdown and notebooks give the formulas that they render, with the macros of their sites."""

import json

import pytest

from derivations.documents.files import Access, read_document
from derivations.documents.files.blocks import Boundary, Math
from derivations.documents.files.sources import MAX_FILE_BYTES


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})


@pytest.mark.parametrize(
    ("name", "text", "formulas"),
    [
        (
            "a.md",
            '!!! note "T"\n\n    $$a$$\n\n        $$x$$\n\n    ??? tip\n\n        $$b$$\n\ntext\n\n    $x$',
            "a b",
        ),
        ("a.md", '=== "Tab"\n    $a$\n    ```\n    $x$\n\n    $x$\n    ```\n$b$', "a b"),
        ("a.md", "[^1]: $a$\n\n    $$b$$", "a b"),
        ("a.md", "```{danger}\n$a$\n```\n```{code-cell} python\n$x$\n```\n:::{code-block}\n$x$\n:::", "a"),
        (
            "a.md",
            "```{math}\n:label: one\na\n\nb\n```\n:::{math}\nc\n\nd\n:::\n```{math} e\n```",
            "a b c d e",
        ),
        ("a.md", "> ```math\n> a\n> > b\n> ```", "a>b"),
        ("a.md", "---\njupytext:\n  format_name: myst\n---\n% $x$\n$a$", "a"),
        ("a.md", "% of $a$", "a"),
        ("a.md", r"$\mode \empty \or$", r"\mode\empty\or"),
        ("a.md", "\\def\\c is no definition.\n\n$a^{2}$", "a^{2}"),
        ("a.qmd", "\\usepackage{bm,physics}\n$\\vb a$", r"\mathbf{a}"),
        (
            "a.md",
            "{% math %}a{% endmath %} {% comment %}$x$\n\n$x${% endcomment %} {% raw %}$b${% endraw %}",
            "a b",
        ),
        ("a.md", "{% highlight r %}\nd$x + d$y\n{% endhighlight %}\n{% katex display %}a{% endkatex %}", "a"),
        ("a.md", '<script type="math/tex">a</script> <pre>$x$</pre> $b &lt; c$', "a b<c"),
        ("a.qmd", "```{r}\nd$x + d$y\n```\n```{=latex}\n\\[a\\] % $x$\n```", "a"),
        (
            "a.qmd",
            "::: {.hidden}\n$$\\def\\c{1} x$$\n:::\n::: {.content-hidden when-format=pdf}\n$\\c$\n:::",
            "1",
        ),
        ("a.Rmd", "```{theorem, name='T'}\n$a$\n```\n```{stan}\n$x$\n```", "a"),
        (
            "a.Rmd",
            "\\newcommand{\\c}[1]{#1^2}\n\\DeclareMathOperator{\\v}{v}\n$\\c a\\v$",
            r"a^2\operatorname{v}",
        ),
        ("a.md", "`\\def\\c{1}` $\\c$ \\begin{pmatrix} $a$", r"\c a"),
        ("a.md", "It costs $5 or $10, US$ 3 and then about US$ 4. So $a$.", "a"),
        ("a.md", "Pay $5 ($a$), or $5, $b$. $5 + $3 = $8", "a b"),
        ("a.md", "| $5 | $a$ |\n\n<td>$5</td><td>$b$</td>", "a b"),
        ("a.md", '[t](u/$x$) <https://u/$x$> <img alt="$x$"> $a$\n\n[//]: # ($$x$$)\n[u]: u/$x$', "a"),
        ("a.md", "{::comment}\n$x$\n{:/comment}\n$a$", "a"),
        ("a.md", "```{note} On $a$\n:name: $x$\n$b$\n```\n:::{tip} On $c$\n$d$\n:::", "a b c d"),
        ("a.Rmd", "\\iffalse\n$x$\n\n$x$\n\\fi\n\\begin{comment}\n$x$\n\\end{comment}\n$a$", "a"),
        ("a.Rmd", "\\def\\be{\\[}\n\\def\\ee{\\]}\n\\def\\drop#1{}\n\n\\be a \\ee \\drop{$x$} $b$", "a b"),
        ("a.md", "Set $HOME and then $a$; $5 and `d$x`", "a"),
        ("a.md", "So $2 + 2 = 5 $ and $ ab = cd $, $\\times$3", r"2+2=5 ab=cd \times"),
        ("a.md", "```\n\x1b[31mred\x1b[0m \x08\n```\n$a$", "a"),
        (
            "a.ipynb",
            notebook(("code", "%%latex\n% $x$\n    \\[a\\]"), ("code", "%%markdown\n$b$"), ("raw", "$x$")),
            "a b",
        ),
    ],
)
def test_what_is_rendered_is_read(typeset, name, text, formulas):
    assert typeset(text, name) == (formulas, [])


@pytest.mark.parametrize(
    ("text", "formulas", "cause"),
    [
        ("$$x\n\nThe text goes on.\n\n$$a$$", "a", "no $$ closes"),
        (r"\begin{align} x $a$", "a", r"no \end{align}"),
        ("```python\nx\n\n$x$", "", "no ``` closes"),
        ("::: {.content-hidden}\n$x$", "", "no ::: closes"),
        ("{{< include absent.qmd >}} $a$", "a", "not found"),
        ('--8<-- "a.md:part"\n$a$', "a", "only a part"),
        ("```{include} a.md\n:start-line: 3\n```\n$a$", "a", "only a part"),
        ("```{eval-rst}\n.. math:: x\n```\n$a$", "a", "reStructuredText"),
        ("{{< include a.md >}} $a$", "a", "includes itself"),
    ],
)
def test_what_hides_text_gives_a_warning_with_its_line(typeset, text, formulas, cause):
    found, (warning,) = typeset("\n" + text, "a.md")
    assert found == formulas
    assert warning.startswith("a.md:2: ")
    assert cause in warning


DEFINITION = r"\newcommand{\sq}[1]{#1^2}"
SCRIPT = r"""MathJax = {tex: {macros: { // ours
  RR: "{\\bf R}", 'sq': ['#1^2', 1]}}};"""


@pytest.mark.parametrize(
    ("name", "header", "files"),
    [
        ("a.Rmd", f"header-includes:\n  - {DEFINITION}", {}),
        ("a.md", f"header-includes: |\n  ```{{=latex}}\n  {DEFINITION}\n  ```", {}),
        ("a.qmd", f"format:\n  pdf:\n    include-in-header:\n      - text: {DEFINITION}", {}),
        (
            "a.Rmd",
            "output:\n  pdf_document:\n    includes:\n      in_header: m.tex",
            {"part/m.tex": DEFINITION},
        ),
        ("a.md", "math:\n  '\\sq': '#1^2'", {}),
        (
            "a.qmd",
            "",
            {"_quarto.yml": "include-before-body:\n- file: m.html", "m.html": f"<p>$${DEFINITION}$$</p>"},
        ),
        ("a.Rmd", "", {"_bookdown.yml": "", "index.Rmd": f"---\ntitle: T\n---\n{DEFINITION}"}),
        ("a.md", "", {"myst.yml": "project:\n  math:\n    '\\sq':\n      macro: '#1^2'"}),
        (
            "a.md",
            "",
            {"_toc.yml": "", "_config.yml": "mathjax3_config:\n  tex:\n    macros:\n      sq: ['#1^2', 1]"},
        ),
        ("a.md", "", {"conf.py": 'raise SystemExit\nconfig = {"tex": {"macros": {"sq": [r"#1^2", 1]}}}'}),
        ("a.md", "", {"conf.py": 'config = dict(tex=dict(macros=dict(sq=("#1^2", 1))))'}),
        (
            "a.md",
            "",
            {
                "_config.yml": "",
                "_layouts/page.html": '<script src="{{ site.url }}/js/mathjax-setup.js">',
                "js/mathjax-setup.js": r"macros: {R: String.raw`\bf R`, sq: [`#1^2`, 1]}",
            },
        ),
        ("a.md", "", {"mkdocs.yml": "x: !!python/name:a.b\nextra_javascript: [m.js]", "docs/m.js": SCRIPT}),
        ("a.md", "", {"_config.yml": "", "_includes/head.html": f"<script>{SCRIPT}</script>"}),
    ],
)
def test_macros_come_from_the_header_and_the_site(typeset, write, name, header, files):
    for path, text in files.items():
        write(text, path)
    front = f"---\n{header}\n---\n" * bool(header)
    assert typeset(front + r"$\sq a$", f"part/{name}") == ("a^2", [])


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("a.qmd", "{{< include _part.md >}}"),
        ("a.md", "```{include} _part.md\n```"),
        ("a.md", '--8<-- "_part.md"'),
        ("a.md", "--8<--\n_part.md\n--8<--"),
        ("a.md", '{% include-markdown "_part.md" %}'),
        ("a.qmd", "$$\n{{< include _part.md >}}\n$$"),
        ("a.Rmd", "```{r, child=c('code.R', '_part.md')}\n```"),
        ("a.md", "{% include_relative _part.md %}"),
        ("a.Rmd", "```{r, child='_part.md'}\n```"),
    ],
)
def test_an_included_file_is_read_unless_it_is_outside_the_confines(typeset, write, tmp_path, name, command):
    write(r"$\def\c{1} a$", "_part.md")
    assert typeset(command + "\n$\\c$", name) == ("a 1", [])
    outward = command.replace("_part", "../_part") + "\n$\\c$"
    formulas, (warning,) = typeset(outward, f"book/{name}", access=Access(tmp_path / "book"))
    assert formulas == r"\c"
    assert "leads out of" in warning


def test_further_macros_may_be_a_configuration_of_mathjax(typeset, write):
    assert typeset(r"$\sq a$", "a.md", macros=[write(SCRIPT, "own.js")]) == ("a^2", [])


def test_a_header_that_is_not_yaml_costs_a_warning(typeset):
    formulas, (warning,) = typeset("---\nmacros: [\n---\n$a$", "a.md")
    assert formulas == "a"
    assert "not valid YAML" in warning


@pytest.mark.parametrize(("kind", "line_end"), [("png", ""), ("svg+xml;charset=utf-8", "\n")])
def test_a_pasted_image_is_skipped_with_a_warning(typeset, kind, line_end):
    image = f"![](data:image/{kind};base64,{('A' * 100 + line_end) * (MAX_FILE_BYTES // 100)})"
    found = typeset(notebook(("markdown", f"$a$\n{image} $b$\n```\n$x$\n```")), "a.ipynb")
    assert found == ("a b", ["a.ipynb:cell 1:2: skipped a pasted image"])


def test_in_jekyll_double_dollars_within_a_line_are_inline(write):
    blocks = read_document(write("---\nlayout: post\n---\nLet $$a$$ be\n\n$$b$$\n")).blocks
    assert [block.displayed for block in blocks if isinstance(block, Math)] == [False, True]


def test_units_open_and_close(write):
    text = "## A\n::: {#exm-one}\n::: {.callout}\n:::\n:::\n```{prf:proof}\n- x\n```"
    assert [block for block in read_document(write(text)).blocks if isinstance(block, Boundary)] == [
        Boundary("", 2),
        Boundary("exm"),
        Boundary("exm", closes=True),
        Boundary("proof"),
        Boundary("item", 6),
        Boundary("item", 6, closes=True),
        Boundary("proof", closes=True),
    ]
