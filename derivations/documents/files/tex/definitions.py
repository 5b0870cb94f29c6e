"""The commands that define macros, environments and switches."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ..sources import Token, lex_at
from .macros import MANDATORY, NO_VALUE, OPTION, STAR, Kind, Macro, Meaning, Parameter, Unsettled, up_to_end
from .stream import Frame, Stream, text_of

VERBATIM = Macro((r"\verbatim",))  # as the start of an environment
_END_VERBATIM = Macro((r"\endverbatim",))


class Definition(NamedTuple):
    name: str
    meaning: Meaning | None
    if_new: bool = False
    globally: bool = False


def switch_name(family: str, name: str) -> str:
    """A toggle has a name space of its own; a boolean is a TeX switch."""
    return rf"\if{name}" if family != "toggle" else rf"\if toggle {name}"


def _texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if token.text[0] != "%")


def document_parameters(tokens: list[Token], environment: str = "") -> tuple[Parameter, ...] | None:
    r"""From the specification of `\NewDocumentCommand`. None if it has a kind that is not known."""
    if not tokens:
        return ()
    stream = Stream(lambda _: None)
    stream.open(Frame(tokens[0].source, waiting=tokens[::-1]))
    found = []
    while token := stream.take_visible():
        letter = token.text
        if letter in ("m", "s"):
            found.append(MANDATORY if letter == "m" else STAR)
        elif letter == "v":
            found.append(Parameter(Kind.LITERAL))
        elif letter == "t":
            found.append(Parameter(Kind.FLAG, (stream.name(),)))
        elif letter in ("o", "O", "g", "G", "d", "D", "r", "R"):
            marks = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower()) or (stream.name(), stream.name())
            default = _texts(stream.argument()) if letter.isupper() else (NO_VALUE,)
            found.append(Parameter(Kind.OPTIONAL, marks, default))
        elif letter == "e":
            found += (Parameter(Kind.SCRIPT, (mark,)) for mark in stream.name().replace(" ", ""))
        elif letter == "b" and environment:
            found.append(up_to_end(environment, token))
        elif letter not in ("+", "!"):
            return None
    return tuple(found)


def _keyed(tokens: list[Token]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The keys and values of `a=1, b={2,3}`."""
    if not tokens:
        return
    stream = Stream(lambda _: None)
    stream.open(Frame(tokens[0].source, waiting=[tokens[0].spelt(","), *reversed(tokens)]))
    while (entry := stream.until(",")) is not None:
        key, _, value = text_of(entry).partition("=")
        value = re.sub(r"^\{([^{}]*)\}$", r"\1", value.strip())
        if key:
            yield key.strip(), _texts(lex_at(value, tokens[0]))


def _plain_parameters(tokens: list[Token]) -> tuple[Parameter, ...]:
    r"""From what stands between the name and the body in a `\def`."""
    runs: list[list[str]] = [[]]
    texts = iter(" " if text.isspace() else text for text in _texts(tokens))
    previous = r"\name"
    for text in texts:
        if text == "#":
            next(texts, "")
            runs.append([])
        elif text != " " or not (previous[0] == "\\" or previous == " "):
            runs[-1].append(text)
        previous = text
    prefix = [Parameter(Kind.PREFIX, tuple(runs[0]))] if runs[0] else []
    return (*prefix, *(Parameter(Kind.DELIMITED, tuple(run)) if run else MANDATORY for run in runs[1:]))


class Definitions:
    """Each reader takes the rest of its command from the stream."""

    def __init__(
        self,
        stream: Stream,
        meanings: dict[str, Meaning],
        expanded: Callable[[list[Token]], list[Token]],
    ) -> None:
        self.stream, self.meanings, self.expanded = stream, meanings, expanded
        families: dict[str, Callable[[Token], Iterable[Definition]]] = {
            "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd": (
                self._command
            ),
            "newcommandx renewcommandx providecommandx DeclareRobustCommandx": self._command_with_defaults,
            "def gdef edef xdef": self._plain,
            _each_verb("DocumentCommand", "ExpandableDocumentCommand"): self._document_command,
            "newenvironment renewenvironment provideenvironment": self._environment,
            "NewEnviron RenewEnviron": self._environment_with_body,
            _each_verb("DocumentEnvironment"): self._document_environment,
            "DeclarePairedDelimiter": self._delimiters,
            "DeclarePairedDelimiterX": partial(self._delimiters, with_body=True),
            "DeclarePairedDelimiterXPP": partial(self._delimiters, with_body=True, with_ends=True),
            "let": self._alias,
            "newif": self._new_if,
            "newtoggle providetoggle newbool providebool newboolean provideboolean": self._new_switch,
            "toggletrue togglefalse settoggle booltrue boolfalse setbool setboolean": self._set_switch,
            "excludecomment excludeversion DefineVerbatimEnvironment lstnewenvironment newtcblisting": (
                self._verbatim
            ),
            "newminted newmint newmintinline": self._minted,
            "includecomment includeversion specialcomment": self._shown,
        }
        self.readers = {f"\\{name}": read for names, read in families.items() for name in names.split()}

    def _body(self) -> tuple[str, ...]:
        return _texts(self.stream.argument())

    def _name(self) -> str:
        return self.stream.name()

    def _counted_parameters(self) -> tuple[Parameter, ...]:
        count = text_of(self.stream.option() or [])
        default = self.stream.option()
        first = MANDATORY if default is None else OPTION._replace(default=_texts(default))
        return (first, *[MANDATORY] * (int(count) - 1)) if re.fullmatch("[1-9]", count) else ()

    def _command(self, token: Token) -> Iterator[Definition]:
        self.stream.accept("*")
        name, parameters = self._name(), self._counted_parameters()
        yield Definition(name, Macro(self._body(), parameters), if_new="provide" in token.text)

    def _command_with_defaults(self, token: Token) -> Iterator[Definition]:
        """xargs makes each argument optional that has a default, as in `[3][1=x, 3={a,b}]`."""
        self.stream.accept("*")
        name, count = self._name(), text_of(self.stream.option() or [])
        defaults = dict(_keyed(self.stream.option() or []))
        numbers = map(str, range(1, int(count) + 1)) if re.fullmatch("[1-9]", count) else ()
        parameters = (OPTION._replace(default=defaults[n]) if n in defaults else MANDATORY for n in numbers)
        macro = Macro(self._body(), tuple(parameters))
        is_plain = all(key.isdecimal() for key in defaults)
        yield Definition(name, macro if is_plain else Unsettled.MEANING, if_new="provide" in token.text)

    def _plain(self, token: Token) -> Iterator[Definition]:
        name, marks = self._name(), self.stream.until("{")
        body = None if marks is None else self.stream.until("}")
        if marks is not None and body is not None:
            body = self.expanded(body) if token.text[1] in "ex" else body
            macro = Macro(_texts(body), _plain_parameters(marks))
            yield Definition(name, macro, globally=token.text[1] in "gx")

    def _document_command(self, token: Token) -> Iterator[Definition]:
        name, parameters, body = self._name(), document_parameters(self.stream.argument()), self._body()
        meaning = Unsettled.MEANING if parameters is None else Macro(body, parameters)
        yield Definition(name, meaning, if_new="Provide" in token.text)

    def _environment(self, token: Token) -> Iterator[Definition]:
        self.stream.accept("*")
        name, parameters = self._name(), self._counted_parameters()
        yield from _both_ends(name, Macro(self._body(), parameters), Macro(self._body()))

    def _environment_with_body(self, token: Token) -> Iterator[Definition]:
        name, parameters = self._name(), self._counted_parameters()
        slot = ("#", str(len(parameters) + 1))
        body = tuple(each for text in self._body() for each in (slot if text == r"\BODY" else (text,)))
        yield from _around_body(name, body, (*parameters, up_to_end(name, token)), token)

    def _document_environment(self, token: Token) -> Iterator[Definition]:
        name = self._name()
        parameters, start, end = document_parameters(self.stream.argument(), name), self._body(), self._body()
        if parameters and parameters[-1].kind == Kind.DELIMITED:
            yield from _around_body(name, start + end, parameters, token)
        elif parameters is not None:
            yield from _both_ends(name, Macro(start, parameters), Macro(end))

    def _delimiters(
        self, token: Token, *, with_body: bool = False, with_ends: bool = False
    ) -> Iterator[Definition]:
        """A call may have a star or a size, which change nothing. They come before the numbered arguments."""
        name = self._name()
        parameters = self._counted_parameters() if with_body else (MANDATORY,)
        before, opener, closer = self._body() if with_ends else (), self._body(), self._body()
        after, inside = self._body() if with_ends else (), self._body() if with_body else ("#", "1")
        body = (*before, r"\left", *(opener or "."), *inside, r"\right", *(closer or "."), *after)
        yield Definition(f"{name} inside", Macro(tuple(t for t in body if t != r"\delimsize"), parameters))
        yield Definition(name, Macro((f"{name} inside",), (STAR, OPTION)))

    def _alias(self, token: Token) -> Iterator[Definition]:
        name = self._name()
        self.stream.accept("=")
        if target := self.stream.take_visible():
            is_undefined = target.text in (r"\undefined", r"\@undefined")
            yield Definition(name, None if is_undefined else self.meanings.get(target.text, target.text))

    def _new_if(self, token: Token) -> Iterator[Definition]:
        yield from _switch(self._name(), if_new=False)

    def _new_switch(self, token: Token) -> Iterator[Definition]:
        name = switch_name("toggle" if "toggle" in token.text else "bool", self._name())
        yield from _switch(name, if_new="provide" in token.text)

    def _set_switch(self, token: Token) -> Iterator[Definition]:
        name = switch_name("toggle" if "toggle" in token.text else "bool", self._name())
        value = text_of(self.expanded(self.stream.argument())) if "set" in token.text else token.text
        truths = (rf"\if{truth}" for truth in ("true", "false") if value.lower().endswith(truth))
        yield Definition(name, next(truths, Unsettled.MEANING))

    def _verbatim(self, token: Token) -> Iterator[Definition]:
        self.stream.option()
        name = self._name()
        self._counted_parameters()
        for _ in range(0 if "exclude" in token.text else 1 if "tcb" in token.text else 2):
            self.stream.argument()
        yield from _both_ends(name, VERBATIM, _END_VERBATIM)

    def _minted(self, token: Token) -> Iterator[Definition]:
        name, language, _ = text_of(self.stream.option() or []), self._name(), self._body()
        if token.text == r"\newminted":
            for star in ("", "*"):
                yield from _both_ends((name or f"{language}code") + star, VERBATIM, _END_VERBATIM)
        else:
            yield Definition("\\" + (name or language + token.text.removeprefix(r"\newmint")), r"\lstinline")

    def _shown(self, token: Token) -> Iterator[Definition]:
        name = self._name()
        start, end = (self._body(), self._body()) if "special" in token.text else ((), ())
        yield from _both_ends(name, Macro(start), Macro(end))


def _each_verb(*nouns: str) -> str:
    return " ".join(verb + noun for verb in ("New", "Renew", "Declare", "Provide") for noun in nouns)


def _both_ends(name: str, start: Macro, end: Macro) -> Iterator[Definition]:
    yield from (Definition(f"\\{name}", start), Definition(rf"\end{name}", end))


def _around_body(
    name: str, body: tuple[str, ...], parameters: tuple[Parameter, ...], place: Token
) -> Iterator[Definition]:
    r"""The last argument uses up the `\end`, so the body brings it back."""
    return _both_ends(name, Macro(body + _texts(lex_at(rf"\end{{{name}}}", place)), parameters), Macro(()))


def _switch(name: str, *, if_new: bool) -> Iterator[Definition]:
    yield Definition(name, r"\iffalse", if_new)
    for truth in ("true", "false"):
        yield Definition(f"\\{name[3:]}{truth}", Macro((r"\let", name, rf"\if{truth}")))
