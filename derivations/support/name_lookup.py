"""Looking a name up in a catalogue."""

from collections.abc import Collection
from difflib import get_close_matches

from ..errors import InputError


def _plain(name: str) -> str:
    return "".join(char for char in name.lower() if char.isalnum())


def find(name: str, known: Collection[str]) -> str | None:
    """The known name that differs at most in case, hyphens and underscores."""
    is_a_name = all(char.isalnum() or char in "-_ " for char in name) and not name.startswith("-")
    return next((each for each in known if is_a_name and _plain(each) == _plain(name)), None)


def resolve(name: str, known: Collection[str], what: str) -> str:
    """As `find`, but a name that is not known is an error."""
    found = find(name, known)
    if found is None:
        raise unknown(name, known, what)
    return found


def unknown(name: str, known: Collection[str], what: str) -> InputError:
    containing = [each for each in known if len(name) > 2 and _plain(name) in _plain(each)]
    near = list(dict.fromkeys((*containing, *get_close_matches(name.lower(), known, n=4))))
    advice = f"did you mean {' or '.join(near[:5])}?" if near else f"the names are {', '.join(known)}"
    return InputError(f"there is no {what} named {name[:60]!r}; {advice}")
