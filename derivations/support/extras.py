"""The optional dependencies, and what to say when one is missing."""

from importlib.util import find_spec

from ..errors import InputError


class MissingExtra(InputError, ImportError):
    """Callers can catch it as either; the command line reports it like any other bad usage."""


def require(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtra(
                f'{module} is not installed; in the folder of this project, run: pip install ".[{extra}]"'
            )
