"""The HTML report, as a browser lays it out."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NOTES = r"""$$\frac{a}{b} + 1 = \frac{a + b}{b}$$

<img src=x onerror="alert(1)"> $$(x+1)^2 = x^2 + 3x + 1$$ <script>alert(2)</script>

$$a + b + c + d + f + g + h + k + m + n + u \log v = u \log v + n + m + k + h + g + f + d + c + b + a$$
"""
# The report forbids scripts, so a page around it takes the measurements.
PROBE = """<iframe width="400" srcdoc="@"></iframe><script>onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  const steps = all(".step"), shown = steps[0].innerText;
  all("details").forEach(each => each.dataset.was = each.open);
  all("details").forEach(each => each.open = true);
  const [top, bottom] = [...page.querySelector("mfrac").children].map(each => each.getBoundingClientRect());
  document.body.textContent = JSON.stringify({
    steps: steps.map(each => [each.classList[1], each.dataset.was]), shown,
    stacked: top.height > 0 && top.bottom <= bottom.top,
    rows: all("tbody tr").map(row => [...row.cells].slice(0, 3).map(cell => cell.textContent)),
    foreign: all("script, img, link, [src], [onerror], a:not([href^='#'])").length,
    clipped: all(".formula").some(each => each.scrollWidth > each.clientWidth),
    gap: all("mi").filter(each => each.textContent == "log").map(each => each.nextSibling.localName),
    overflows: page.documentElement.scrollWidth > 400,
  });
}</script>"""


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium")
def test_a_browser_shows_typeset_steps_with_the_alarms_first_and_the_text_as_text(run, write, tmp_path):
    write(NOTES, "<b>.md")
    write("No formulas.", "empty.md")
    probe = write(PROBE.replace("@", html.escape(run("--format", "html").stdout)), "probe.html")
    quiet = [
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        BROWSER,
        "--headless",
        "--disable-gpu",
        *quiet,
        *as_root,
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    done = subprocess.run(
        [*command, "--dump-dom", probe.as_uri()], capture_output=True, text=True, timeout=120
    )
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", done.stdout, re.DOTALL)[1]))
    assert seen["steps"] == [["refuted", "true"], ["proved", "false"], ["proved", "false"]]
    assert all(words in seen["shown"] for words in ("counterexample", "repair", "<script>alert(2)</script>"))
    assert seen["rows"] == [["<b>.md", "3", "1"], ["empty.md", "0", "0"]]
    assert (seen["stacked"], seen["foreign"], seen["overflows"]) == (True, 0, False)
    assert (seen["clipped"], seen["gap"]) == (False, ["mspace", "mspace"])
