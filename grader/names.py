"""Where a statement starts, and what a function's checkpoint cell is called."""

import ast


def first_line(node: ast.stmt) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return min([node.lineno, *(decorator.lineno for decorator in decorators)])


def checkpoint_id(function: str) -> str:
    """The nbgrader ID of the cell that carries a function's points."""
    return f"{function}_checkpoint"
