"""`derivations losses`."""

from enum import StrEnum
from typing import Annotated

import typer

from .shared import finish, show, show_json


class AtlasFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


def losses(
    names: Annotated[
        list[str] | None, typer.Argument(help="Losses of the catalogue; all if none is named.")
    ] = None,
    output: Annotated[AtlasFormat, typer.Option("--format")] = AtlasFormat.text,
) -> None:
    """Derive the atlas: each loss's minimiser, its measure under balanced weights, and its properties."""
    from ..risk.atlas import entries, markdown, paragraph

    rows = []
    for entry in entries(names or ()):
        rows.append(entry)
        if output == AtlasFormat.text:
            show(paragraph(entry))
    if output == AtlasFormat.json:
        show_json({"losses": [entry.to_dict() for entry in rows]})
    elif output == AtlasFormat.markdown:
        print(markdown(rows))
    finish(status for entry in rows for status in entry.statuses)
