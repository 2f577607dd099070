"""Runs the cells of a notebook, as notebook.rs has joined them: notebook.py FILE ARGUMENT..."""

# Running the code of the notebook is what this file is for.
# ruff: noqa: S102

from __future__ import annotations

import ast
import sys

CELL_MARK = "# %% cell\n"


def run_cell(cell: str, path: str, scope: dict[str, object]) -> None:
    """Runs one cell. As in Jupyter, the value of an expression at its end is printed."""
    module = ast.parse(cell, path)
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr) or cell.rstrip().endswith(";"):
        exec(compile(module, path, "exec"), scope)
        return
    module.body.pop()
    exec(compile(module, path, "exec"), scope)
    value = eval(compile(ast.Expression(last.value), path, "eval"), scope)
    if value is not None:
        print(value)


def main() -> None:
    sys.argv.pop(0)
    path = sys.argv[0]
    with open(path, encoding="utf-8") as source:
        cells = source.read().split(CELL_MARK)
    scope: dict[str, object] = {"__name__": "__main__", "display": print}
    lines_before = 0
    for cell in cells:
        # The empty lines give an error the number of its line in the whole file.
        run_cell("\n" * lines_before + cell, path, scope)
        lines_before += cell.count("\n") + 1


main()
