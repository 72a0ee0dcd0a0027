"""Find a test that leans on the teacher's solution, and so fails every student."""

import re
from symtable import SymbolTable, symtable

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from linreg_course.handouts.copies import is_solution


def is_test(cell: NotebookNode) -> bool:
    return "points" in cell.metadata


def require_shared_names(cells: list[NotebookNode]) -> None:
    """Refuse a test that reads a name which students are not given or asked for."""
    private: set[str] = set()
    shared: set[str] = set()
    for cell in cells:
        if cell.cell_type == "code":
            names = private if is_solution(cell) and not is_test(cell) else shared
            names |= _defined(_symbols(cell.source))
        elif not is_solution(cell):  # A question may ask for `slope`, or for `f(x)`.
            shared |= set(re.findall(r"`(\w+)[`(]", cell.source))
    for test in (cell.source for cell in cells if is_test(cell)):
        if names := _read(_symbols(test)) & private - shared:
            raise ValueError(
                f"Only a solution defines {min(names)}, so this test would fail for "
                f"every student. Define it in the test, or ask for it in `backticks`:"
                f"\n{test}"
            )


def _symbols(source: str) -> SymbolTable:
    try:
        return symtable(TransformerManager().transform_cell(source), "cell", "exec")
    except SyntaxError:  # a stub with a gap to fill in
        return symtable("", "cell", "exec")


def _defined(table: SymbolTable) -> set[str]:
    symbols = table.get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def _read(table: SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_global()}
    return own.union(*map(_read, table.get_children()))
