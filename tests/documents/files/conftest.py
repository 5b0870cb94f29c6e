import pytest

from derivations.documents.files import read_document
from derivations.documents.files.blocks import Math


@pytest.fixture
def typeset(write):
    """The formulas of a text, without spaces and joined by them, and its warnings without their folder."""

    def typeset(text, name, **options):
        path = write(text, name)
        document = read_document(path, **options)
        formulas = (block.tokens for block in document.blocks if isinstance(block, Math))
        spelt = ("".join(token.text for token in tokens if not token.is_space) for tokens in formulas)
        return " ".join(filter(None, spelt)), [
            each.replace(f"{path.parent}/", "") for each in document.warnings
        ]

    return typeset
