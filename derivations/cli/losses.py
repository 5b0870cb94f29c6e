"""`derivations losses`."""

from enum import StrEnum
from typing import Annotated

import typer

from .minimize import Outcome
from .shared import finish, show, show_json


class AtlasFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


class Classes(StrEnum):
    any_number = "K"


def losses(
    names: Annotated[
        list[str] | None, typer.Argument(help="Losses of the catalogue; all if none is named.")
    ] = None,
    classes: Annotated[Classes | None, typer.Option(help="Only the losses for several classes.")] = None,
    outcome: Annotated[Outcome | None, typer.Option(help="Only the losses for a real outcome.")] = None,
    output: Annotated[AtlasFormat, typer.Option("--format")] = AtlasFormat.text,
) -> None:
    """Derive the atlas: each loss's minimiser, its measure under balanced weights, and its properties."""
    from ..risk.atlas import FAMILIES, ClassEntry, Entry, OutcomeEntry, entries, markdown, paragraph

    wanted: list[type[Entry]] = [*([ClassEntry] if classes else []), *([OutcomeEntry] if outcome else [])]
    rows: list[Entry] = []
    for entry in entries(names or (), wanted or FAMILIES):
        if output == AtlasFormat.text:
            is_new_family = rows and type(rows[-1]) is not type(entry)
            show(f"{entry.title}\n\n" * bool(is_new_family) + paragraph(entry))
        rows.append(entry)
    if output == AtlasFormat.json:
        show_json({each.key: [row.to_dict() for row in rows if type(row) is each] for each in FAMILIES})
    elif output == AtlasFormat.markdown:
        print(markdown(rows))
    finish(status for entry in rows for status in entry.statuses)
