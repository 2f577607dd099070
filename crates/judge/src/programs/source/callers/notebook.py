"""Runs the cells of a notebook, as notebook.rs has joined them: notebook.py FILE ARGUMENT..."""

# Running the code of the notebook is what this file is for.
# ruff: noqa: S102

from __future__ import annotations

import ast
import contextlib
import io
import sys
import types

CELL_MARK = "# %% cell\n"
CAPTURE_MARK = "# %%capture"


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


def run_captured(cell: str, path: str, scope: dict[str, object]) -> None:
    """Runs a cell under `%%capture NAME`, which keeps the output in NAME instead of printing it."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        run_cell(cell, path, scope)
    text = output.getvalue()
    arguments = cell.lstrip().splitlines()[0][len(CAPTURE_MARK) :].split()
    if "--no-stdout" in arguments:
        print(text, end="")
    for name in filter(str.isidentifier, arguments):
        scope[name] = types.SimpleNamespace(stdout=text, stderr="", show=lambda: print(text, end=""))


def main() -> None:
    sys.argv.pop(0)
    path = sys.argv[0]
    with open(path, encoding="utf-8") as source:
        cells = source.read().split(CELL_MARK)
    # dataclasses and pickle look up the module of a class or a function by its name.
    notebook = sys.modules["__main__"] = types.ModuleType("__main__")
    scope = vars(notebook)
    scope["display"] = print
    lines_before = 0
    for cell in cells:
        run = run_captured if cell.lstrip().startswith(CAPTURE_MARK) else run_cell
        # The empty lines give an error the number of its line in the whole file.
        run("\n" * lines_before + cell, path, scope)
        lines_before += cell.count("\n") + 1


main()
