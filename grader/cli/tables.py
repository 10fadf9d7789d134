"""Tables for the terminal. Rich's own take a millisecond a row, which a large class feels."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from grader.errors import printable

WIDTH_OF_A_FILE = 200
Row = list[list[str]]  # each cell's lines


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    console = Console()
    console.width = console.width if console.is_terminal else WIDTH_OF_A_FILE
    frame = box.SIMPLE_HEAD.substitute(console.options)
    head, *body = ([printable(cell).split("\n") for cell in row] for row in (heads, *rows))
    borders = 3 * len(heads) + 1
    widths = column_widths([head, *body], console.width - borders)

    def fitted(cell: list[str], width: int) -> Iterator[str]:
        for line in cell:
            if cell_len(line) <= width:
                yield line
            else:
                yield from (part.plain for part in Text(line).wrap(console, width, overflow="fold"))

    def lines(row: Row) -> Iterator[str]:
        for parts in zip_longest(*map(fitted, row, widths), fillvalue=""):
            padded = (f" {p}{' ' * (w - cell_len(p))} " for p, w in zip(parts, widths, strict=True))
            yield frame.mid_left + frame.mid_vertical.join(padded) + frame.mid_right

    spans = [width + 2 for width in widths]
    console.print(Text(title, "table.title"), width=sum(widths) + borders, justify="left")
    console.out(frame.get_top(spans), highlight=False)
    console.out(*lines(head), sep="\n", style="table.header", highlight=False)
    rest = (line for row in body for line in lines(row))
    print(frame.get_row(spans, "head"), *rest, frame.get_bottom(spans), sep="\n")


def column_widths(rows: Sequence[Row], room: int) -> list[int]:
    """The widest give way, until all fit."""
    columns = zip(*rows, strict=True)
    widths = [max(cell_len(line) for cell in column for line in cell) for column in columns]
    while sum(widths) > room and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1
    return widths
