"""The `derivations` command. Each command imports what it needs as it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from .check import check
from .ending import ending_well
from .losses import losses
from .measure import measure
from .minimize import minimize
from .prove import prove
from .shared import run
from .verify import verify

app = typer.Typer(
    help="Check symbolic derivations. Exit status: 0 all is well, 1 refuted, 2 bad input, 3 undecided.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
# A formula may start with a minus sign.
_TAKES_FORMULA = {"ignore_unknown_options": True}
app.command()(verify)
app.command(context_settings=_TAKES_FORMULA)(prove)
app.command(context_settings=_TAKES_FORMULA)(minimize)
app.command(context_settings=_TAKES_FORMULA)(measure)
app.command()(check)
app.command()(losses)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"derivations {version('derivations')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Takes the options that come before a command."""


def main() -> None:
    with ending_well():
        run(app)
