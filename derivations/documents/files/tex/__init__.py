"""As much of TeX as it takes to tell which formulas a document typesets, and what their macros stand for.

`stream` hands out tokens, `expander` applies `macros`, `definitions` and `conditions` to them, `formulas`
gathers those of one formula, and `scanner` turns the rest into blocks.
"""

from .main_file import is_main_file, read_tex, read_tex_alone

__all__ = ["is_main_file", "read_tex", "read_tex_alone"]
