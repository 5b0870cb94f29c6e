r"""Takes out of a formula what only changes its looks, and gives synonyms one spelling.

Afterwards, `\text{words}`, `\mathrm{word}`, `\begin{name}` and `\end{name}` are single tokens.
"""

from __future__ import annotations

import re
import unicodedata

from ..files.sources import Token, lex_at
from .bars import with_conditioning_bars, with_double_bars

# Relation signs that say what they are for.
DEFINES, NAMES, DEMANDS, CITES = ":=", "=:", "!=!", "=[cited]"
GAP, ROW = r"\quad", r"\\"
REMARKED = r"\remarked"  # stands where a brace's label said something about a part

_SPACES = frozenset((
    *(rf"\{c}" for c in ",;:!> \n\t"), "~", r"\displaystyle", r"\textstyle", r"\scriptstyle", r"\limits",
    r"\nolimits", r"\nonumber", r"\notag", r"\pause", r"\xspace", r"\allowbreak", r"\thinspace", r"\enspace",
    r"\medspace", r"\small", r"\footnotesize", r"\scriptsize", r"\tiny", r"\normalsize", r"\large", r"\Large",
    r"\qed", r"\qedhere", r"\Box", r"\square", r"\blacksquare", r"\checkmark", r"\displaybreak", r"\strut",
    r"\mathstrut", r"\relax", r"\protect", r"\hline", r"\boldmath", r"\nobreak", "∎", "□", "\u200b",
))  # fmt: skip
_TIES = frozenset(("~", r"\;", r"\:", "\\ "))  # three of them are as wide as a gap
# The arguments of each command: x is dropped, k is kept without its braces, o is an option that is dropped.
_ARGUMENTS = {
    **dict.fromkeys((r"\label", r"\tag", r"\phantom", r"\hphantom", r"\vphantom", r"\vspace"), "x"),
    r"\color": "ox", r"\textcolor": "oxk", r"\colorbox": "oxk", r"\mathcolor": "oxk", r"\bbox": "ok",
    **dict.fromkeys((
        r"\boxed", r"\fbox", r"\ensuremath", r"\mathop", r"\mathrel", r"\mathbin", r"\mathord", r"\cancel",
        r"\bcancel", r"\xcancel", r"\mathclap", r"\mathllap", r"\mathrlap", r"\lefteqn", r"\alert",
        r"\uncover", r"\visible", r"\shoveleft", r"\shoveright", r"\Aboxed", r"\structure",
    ), "k"),
    r"\smash": "ok", r"\answer": "ok", r"\substack": "k", r"\class": "xk", r"\cssId": "xk",
}  # fmt: skip
_SYNONYMS = {
    **dict.fromkeys((r"\qquad", r"\hfill"), GAP), **dict.fromkeys((r"\cr", r"\newline"), ROW),
    **dict.fromkeys((r"\coloneqq", r"\coloneq", r"\triangleq", r"\doteq", r"\defeq", "≔", "≜"), DEFINES),
    r"\eqqcolon": NAMES, r"\lbrace": r"\{", r"\rbrace": r"\}", r"\lbrack": "[", r"\rbrack": "]",
    r"\vert": "|", r"\Vert": r"\|", r"\lVert": r"\|", r"\rVert": r"\|", r"\colon": ":", "∣": r"\mid",
    **dict.fromkeys((r"\ldots", r"\cdots", r"\hdots", r"\dotsc", r"\dotsb", r"\dotsm"), r"\dots"),
    **dict.fromkeys((r"\vdots", "…", "⋯"), r"\dots"),
    r"\bf": r"\mathbf", r"\pmb": r"\mathbf", r"\cal": r"\mathcal", r"\mathscr": r"\mathcal", r"\Re": "ℝ",
    "−": "-", "–": "-", "·": r"\cdot", "⋅": r"\cdot", "×": r"\times", "±": r"\pm", "∑": r"\sum",
    "∏": r"\prod",
    "∫": r"\int", "∂": r"\partial", "√": r"\sqrt", "∞": r"\infty", "′": "'", "²": "^{2}", "³": "^{3}",
    r"\E": r"\mathbb{E}", r"\P": r"\mathbb{P}", r"\R": r"\mathbb{R}", "’": "'", r"\Vec": r"\vec",
    "ℝ": r"\mathbb{R}", r"\intercal": r"\top", r"\transpose": r"^{\top}",
    r"\varnothing": r"\emptyset", r"\parallel": r"\|", "½": r"\frac{1}{2}",
}  # fmt: skip
_SIZE = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
_TEXT = frozenset((
    r"\text", r"\textrm", r"\textnormal", r"\textit", r"\textbf", r"\textsf", r"\texttt", r"\textup",
    r"\mbox", r"\hbox", r"\emph", r"\textsc",
))  # fmt: skip
_BOLD = (r"\mathbf", r"\boldsymbol", r"\bm")
_UPRIGHT = frozenset((r"\mathrm", r"\mathsf", r"\operatorname", r"\mathit", r"\mathtt"))
_LAYOUTS = re.compile(
    r"(?:prompt|align(?:ed)?(?:at)?|flalign|split|gather(?:ed)?|equation|eqnarray|multlined?)\*?"
)
_OVERLAYS = frozenset((r"\only", r"\alt", r"\onslide", r"\invisible"))
_SLIDES = re.compile(r"<([-+.\d, ]*)>")
_DEFINITION_NOTE = re.compile(r"\b(?:def|defn|definition|Delta|triangle)\b", re.IGNORECASE)


def strip_markup(tokens: list[Token]) -> list[Token]:
    return with_double_bars(with_conditioning_bars(_Stripper(tokens).run()))


def pair_braces(tokens: list[Token]) -> dict[int, int]:
    partners, pending = {}, []
    for index, token in enumerate(tokens):
        if token.text == "{":
            pending.append(index)
        elif token.text == "}" and pending:
            partners[pending.pop()] = index
    return partners


def _plain_letter(text: str) -> str:
    """A letter of Unicode's mathematical italics is the ordinary one."""
    is_italic = len(text) == 1 and unicodedata.name(text, "").startswith("MATHEMATICAL ITALIC")
    return unicodedata.normalize("NFKC", text) if is_italic else text


class _Stripper:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.at = tokens, 0
        self.partners = pair_braces(tokens)
        self.out: list[Token] = []
        self.jumps: dict[int, tuple[int, list[Token]]] = {}  # at an index: where to go on, and what to write
        self.groups: list[tuple[int, int]] = []  # each open brace, in `out` and in `tokens`
        self.environments: list[str] = []  # what the end of each open environment becomes
        self.open_dots: list[int] = []  # where in `out` each \left. stands
        specs = _SLIDES.findall("".join(token.text for token in tokens))
        self.last_slide = max((int(n) for spec in specs for n in re.findall(r"\d{1,6}", spec)), default=1)

    def run(self) -> list[Token]:
        while self.at < len(self.tokens):
            if self.at in self.jumps:
                self.at, written = self.jumps.pop(self.at)
                self.out += written
                continue
            token = self.tokens[self.at]
            self.at += 1
            self._read(token)
        return [token for token in self.out if token.text]

    def _write(self, text: str, place: Token) -> None:
        self.out.append(place.spelt(text))

    def _visible(self, index: int) -> int:
        while index < len(self.tokens) and (
            self.tokens[index].is_space or self.tokens[index].text in _SPACES
        ):
            index += 1
        return index

    def _is_wide_space(self) -> bool:
        return sum(each.text in _TIES for each in self.tokens[self.at - 1 : self._visible(self.at)]) > 2

    def _peek(self, index: int) -> str:
        index = self._visible(index)
        return self.tokens[index].text if index < len(self.tokens) else ""

    def _argument(self, index: int) -> tuple[int, int, int]:
        """Where the content of the argument here starts and ends, and what follows it."""
        index = self._visible(index)
        if index in self.partners:
            return index + 1, self.partners[index], self.partners[index] + 1
        end = min(index + 1, len(self.tokens))
        return index, end, end

    def _take(self) -> str:
        start, end, self.at = self._argument(self.at)
        return "".join(token.text for token in self.tokens[start:end]).strip()

    def _enclosed(self, opener: str, closer: str, longest: int = 30) -> str | None:
        """Skip an option or an overlay that stands directly here, and give its text."""
        texts = [token.text for token in self.tokens[self.at : self.at + longest]]
        if texts[:1] != [opener] or closer not in texts:
            return None
        self.at += texts.index(closer) + 1
        return "".join(texts[1 : texts.index(closer)])

    def _keep(self, place: Token, resume: int | None = None, remark: bool = False) -> None:
        """Go on inside the next argument, and after it at `resume`."""
        start, end, after = self._argument(self.at)
        previous = next((token.text for token in reversed(self.out[-3:]) if not token.is_space), "")
        braced = previous in ("^", "_", r"\sqrt")
        self.out += [place.spelt("{")] * braced
        closing = [place.spelt("}")] * braced + [place.spelt(REMARKED)] * remark
        target = after if resume is None else resume
        if target > end or closing:
            self.jumps.setdefault(end, (target, closing))
        self.at = start

    def _read(self, token: Token) -> None:
        text = _SYNONYMS.get(token.text) or _plain_letter(token.text)
        text = _SYNONYMS.get(text, text)
        if text in _TIES and self._is_wide_space():
            self._write(GAP, token)
            self.at = self._visible(self.at)
        elif text in _SPACES or token.is_space:
            self._write(" ", token)
        elif text in _ARGUMENTS:
            self._decoration(token)
        elif text in _OVERLAYS:
            self._overlay(token)
        elif size := _SIZE.fullmatch(text):
            self._delimiter(size[1], token)
        elif text in _TEXT or text in (r"\intertext", r"\shortintertext"):
            self._words(token)
        elif text in _UPRIGHT:
            self._upright(token)
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            self._stacked(token)
        elif text in (r"\underbrace", r"\overbrace", r"\underbracket"):
            after = self._argument(self.at)[2]
            start, end, resume = self._argument(self._visible(after) + 1)
            if self._peek(start) in _TEXT | _UPRIGHT and end == resume:  # a label without braces
                end = resume = self._argument(resume)[2]
            labelled = self._peek(after) in ("_", "^")
            remark = labelled and any(each.text == "=" for each in self.tokens[start:end])
            self._keep(token, resume if labelled else after, remark)
        elif text in _BOLD and (letters := self._letters_ahead()):
            self.out += (part for each in letters for part in lex_at(f"{text}{{{each.text}}}", each))
            self.at = self._argument(self.at)[2]
        elif text in _BOLD and self._peek(self._argument(self.at)[0]) == r"\nabla":
            self._keep(token)
        elif text in (r"\begin", r"\end"):
            self._edge(token)
        elif text in (r"\choose", r"\over") and self.groups:
            self._infix_command(token)
        else:
            self._ordinary(text, token)

    def _ordinary(self, text: str, token: Token) -> None:
        if text == "{":
            if self._peek(self.at) == r"\rm" and self.at - 1 in self.partners:
                self.at -= 1
                self._upright(token)
                return
            if self._peek(self.at) == r"\color" and self._peek_back() not in (
                "}",
                r"\frac",
                r"\dfrac",
                r"\tfrac",
            ):
                self.at -= 1
                self._keep(token)
                return
            if self._holds_an_operator() or self._holds_a_remark() or self._fills_a_subscript():
                self.jumps.setdefault(self.partners[self.at - 1], (self.partners[self.at - 1] + 1, []))
                return
            self.groups.append((len(self.out), self.at - 1))
        elif text == "}" and self.groups:
            if self.groups.pop()[0] == len(self.out) - 1:  # {} only makes space, and so does _{}
                self.out.pop()
                if self.out and self.out[-1].text in ("^", "_"):
                    self.out.pop()
                return
        elif text in ".,;" and self.environments and self._peek(self.at) in (r"\end", ROW, "&"):
            text = " " if self.environments[-1] == r"\end{cases}" else text
        elif text == r"\mathbb" and (letter := self._blackboard_letter()):
            self.out += lex_at(rf"\mathbf{{\blackboard{{{letter}}}}}", token)
            self.at = self._argument(self.at)[2]
            return
        elif text == ROW:
            self._enclosed("[", "]", 12)
        elif text == r"\hspace":
            self.at += self._peek(self.at) == "*"
            text = " " if self._take().startswith("-") else GAP
        elif text == ":" and self._peek(self.at) == "=":
            text, self.at = DEFINES, self._visible(self.at) + 1
        elif text == "=" and self._peek(self.at) == ":":
            text, self.at = NAMES, self._visible(self.at) + 1
        elif text == "." and [each.text for each in self.tokens[self.at : self.at + 2]] == [".", "."]:
            text, self.at = r"\dots", self.at + 2
        elif "{" in text[1:]:
            self.out += lex_at(text, token)
            return
        self._write(text, token)

    def _holds_an_operator(self) -> bool:
        r"""Whether the group that has just opened is one such as `{\mathbb{E}}`, before its operand."""
        close, command = self.partners.get(self.at - 1), self._visible(self.at)
        if close is None or self._peek(self.at) not in (r"\mathbb", r"\operatorname", r"\mathrm", r"\text"):
            return False
        is_whole = self._visible(self._argument(command + 1)[2]) == close
        return (
            is_whole
            and self._peek_back() not in ("^", "_")
            and self._peek(close + 1) in ("(", "[", "_", r"\left")
        )

    def _fills_a_subscript(self) -> bool:
        """Whether the group that has just opened is the inner one of `X_{{i}}`."""
        close = self.partners.get(self.at - 1)
        is_first = (self._peek_back(1), self._peek_back()) == ("_", "{")
        return is_first and close is not None and self._peek(close + 1) == "}"

    def _holds_a_remark(self) -> bool:
        r"""Whether the group that has just opened is one such as `{\text{; by the chain rule}}`."""
        words = self._argument(self._visible(self.at) + 1)[0]
        return self.at - 1 in self.partners and self._peek(self.at) in _TEXT and self._peek(words) == ";"

    def _blackboard_letter(self) -> str:
        """One that stands for a matrix, and not for a set of numbers or an operator."""
        start, end, _ = self._argument(self.at)
        return (
            self.tokens[start].text
            if end == start + 1 and self.tokens[start].text in tuple("ABGMWXY")
            else ""
        )

    def _letters_ahead(self) -> list[Token]:
        """Those of an argument that is a product of arrays, as `AY` or `Xb`."""
        start, end, _ = self._argument(self.at)
        letters = [each for each in self.tokens[start:end] if not each.is_space]
        word = "".join(each.text for each in letters)
        return letters if len(word) == len(letters) and re.fullmatch("[A-Z]{1,2}[A-Za-z]", word) else []

    def _peek_back(self, skip: int = 0) -> str:
        recent = [token.text for token in self.out[-4:] if not token.is_space]
        return recent[-1 - skip] if len(recent) > skip else ""

    def _decoration(self, token: Token) -> None:
        self.at += self._peek(self.at) == "*"
        if token.text in (r"\alert", r"\uncover", r"\visible", r"\color", r"\textcolor", r"\structure"):
            self._enclosed("<", ">")
        for index in range(*self._argument(self.at)[:2]) if token.text == r"\substack" else ():
            if self.tokens[index].text == ROW:
                self.jumps[index] = index + 1, [self.tokens[index].spelt(",")]
        for kind in _ARGUMENTS[token.text]:
            if kind == "o":
                self._enclosed("[", "]", 60)
            elif kind == "x":
                self._take()
            else:
                self._keep(token)
        if token.text == r"\color" and self._visible(self.at) in self.partners:
            self._keep(token)  # braces that only bound the colour

    def _overlay(self, token: Token) -> None:
        """A slide is read as it looks after its last overlay."""
        spec = self._enclosed("<", ">") or "-"
        ranges = (re.fullmatch(r" *(\d{0,6}) *(-?) *(\d{0,6}) *", part) for part in spec.split(","))
        shown = any(
            not part or int(part[3] or (self.last_slide if part[2] else part[1] or 0)) >= self.last_slide
            for part in ranges
        )
        if token.text == r"\alt" and shown:
            self._keep(token, self._argument(self._argument(self.at)[2])[2])
        elif token.text == r"\alt":
            self._take()
            self._keep(token)
        elif token.text != r"\onslide" or self._peek(self.at) == "{":
            if shown or token.text != r"\only":
                self._keep(token)
            else:
                self._take()

    def _delimiter(self, size: str, token: Token) -> None:
        delimiter = self._peek(self.at)
        delimiter = _SYNONYMS.get(delimiter, delimiter)
        side = size[0] if size in ("left", "right", "middle") else size[-1]
        if delimiter not in (".", "|", "<", ">"):
            return
        self.at = self._visible(self.at) + 1
        if delimiter == "." and side == "l":
            self.open_dots.append(len(self.out))
            self._write("", token)
        elif delimiter == "|" and side == "r" and self._peek(self.at) in ("_", "^") and self.open_dots:
            self.out[self.open_dots.pop()] = token.spelt("[")  # \left. f \right|_a^b is [f]_a^b
            self._write("]", token)
        elif delimiter == "|":
            if side == "l":
                self.open_dots.clear()
            self._write({"l": r"\lvert", "r": r"\rvert", "m": r"\mid"}.get(side, "|"), token)
        elif delimiter != ".":
            self._write(r"\langle" if delimiter == "<" else r"\rangle", token)

    def _words(self, token: Token) -> None:
        """Formulas inside the text come out of it."""
        start, end, self.at = self._argument(self.at)
        is_row = "intertext" in token.text
        self.out += [token.spelt(ROW)] * is_row
        runs: list[list[Token]] = [[]]
        is_remark = (
            self._peek(start) == "(" and self.tokens[end - 1].text in ")."
        )  # its formulas are no members
        for each in self.tokens[start:end]:
            if each.text in ("$", r"\(", r"\)") and not (is_row or is_remark):
                runs.append([])
            else:
                runs[-1].append(each)
        for index, run in enumerate(runs):
            words = " ".join("".join(re.sub(r"^\\[^a-zA-Z]$|[{}~$]", " ", each.text) for each in run).split())
            if index % 2:
                self.out += strip_markup(run)
            elif words in (",", ".", ";"):
                self._write(words, token)
            elif words:
                self.out.append(Token(rf"\text{{{words}}}", token.source, *_span(token, run[-1])))
        self.out += [token.spelt(ROW)] * is_row

    def _upright(self, token: Token) -> None:
        self.at += self._peek(self.at) == "*"
        start, end, after = self._argument(self.at)
        texts = (each.text for each in self.tokens[start : min(end, start + 80)] if each.text != r"\rm")
        word = " ".join("".join(" " if text in _SPACES else text for text in texts).split())
        if re.fullmatch(r"arg ?(min|max)", word):
            word = word.replace(" ", "")
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9 .-]*", word):
            self._keep(token)
            return
        self.at = after
        is_italic_letter = token.text == r"\mathit" and len(word) == 1
        text = word if is_italic_letter else rf"\text{{{word}}}" if " " in word else rf"\mathrm{{{word}}}"
        self.out.append(Token(text, token.source, *_span(token, self.tokens[after - 1])))

    def _stacked(self, token: Token) -> None:
        r"""`\overset{note}{=}`, and `\underset{x}{\max}`, which is `\max_{x}`."""
        note_start, note_end, after_note = self._argument(self.at)
        note = self._take()
        start, end, after = self._argument(self.at)
        base = [each for each in self.tokens[start:end] if not each.is_space]
        if [each.text for each in base] == ["="]:
            is_demand = note.strip("{}") in ("!", "?") or re.search(r"\bset\b", note)
            self._write(DEMANDS if is_demand else DEFINES if _DEFINITION_NOTE.search(note) else CITES, token)
            self.at = after
        elif token.text == r"\underset" and re.search("min|max|lim|sup|inf", "".join(t.text for t in base)):
            self.jumps[end] = note_start, lex_at("_{", token)
            self.jumps[note_end] = after, [token.spelt("}")]
            self.at = start
        elif len(base) == 1 and not base[0].text.isalnum():
            self._keep(token)
        else:
            self.at = after_note
            self._write(token.text, token)

    def _edge(self, token: Token) -> None:
        name = self._take()
        if token.text == r"\end":
            self._write(self.environments.pop() if self.environments else "", token)
            return
        in_brace = self._peek_back() == r"\{"
        if name == "array" or name.rstrip("*").endswith("at"):
            self._enclosed("[", "]")
            self._take()
        elif name in ("aligned", "gathered"):
            self._enclosed("[", "]", 3)
        at_start = all(each.is_space or not each.text for each in self.out[:8]) and len(self.out) <= 8
        is_layout = _LAYOUTS.fullmatch(name) is not None
        if in_brace and (name == "array" or is_layout):
            while self.out.pop().text != r"\{":
                pass
            name = "cases"
        elif is_layout or (name == "array" and at_start):
            self.environments.append(" ")
            return
        name = "cases" if name.rstrip("*") in ("dcases", "cases") else re.sub(r"[{}]", "", name)
        self.environments.append(rf"\end{{{name}}}")
        self._write(rf"\begin{{{name}}}", token)

    def _infix_command(self, token: Token) -> None:
        r"""`{a \over b}` is `{\frac{a}{b}}`."""
        written_at, opener = self.groups.pop()
        command = r"\binom" if token.text == r"\choose" else r"\frac"
        self.out[written_at + 1 : written_at + 1] = lex_at(command + "{", token)
        self.out += lex_at("}{", token)
        if opener in self.partners:
            self.jumps[self.partners[opener]] = self.partners[opener] + 1, lex_at("}}", token)


def _span(first: Token, last: Token) -> tuple[int, int]:
    return first.start, max(first.end, last.end) if last.source is first.source else first.end
