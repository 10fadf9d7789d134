"""A cell's top-level statements, with its magics translated and its syntax errors set aside."""

import ast
import hashlib
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from grader.intake.uploads import Unreadable
from grader.names import changed_name, first_line
from grader.runtime.scopes import imports_in, names_in, syntax_problem

Kind = Literal["definition", "import", "other", "prose", "magic", "broken"]
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
RUNS_ITS_CODE = {"time", "capture", "prun", "debug"}
SETUP_FUNCTIONS = ("_require", "_runtime", "_probes", "_references", "_start")
TELLING = {ast.Call, ast.Expr, ast.Subscript, ast.Attribute, ast.Import, ast.ImportFrom}
STATEMENT_LIMIT = 5_000
CLASS_LIMIT = 50_000  # characters, for mending one
MAGIC_BUDGET = 500_000  # IPython reads a cell again for each magic: its length times their number

# Strings and comments, which hide the rest; brackets; and a line that starts at the margin.
PIECES = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?'''
    r"|\#[^\n]*|\\\n|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<line>\n(?=[^\s#]))",
    re.DOTALL,
)
CONTINUES = re.compile(r"(else|elif|except|finally)\b|[)\]}]")
NEWER_SYNTAX = re.compile(r"""(?i)f-string|\b(f|rf|fr)["']|(def|class) \w+\[|\btype \w+ *[=\[]""")
INLINE = re.compile(r"(?m)get_ipython\(\)\.run_line_magic\('(time|run)', (.+)\)$")
BEGINS = re.compile(r"(def|class|import|from) |@")

warnings.filterwarnings(
    "ignore", module="<cell>|IPython.core.inputtransformer2"
)  # such as "\S" outside a raw string


@dataclass(frozen=True)
class Statement:
    kind: Kind
    source: str
    binds: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # in place, as `table[key] = 1` and `seen.add(x)` do
    fingerprint: str = ""  # the same for two statements that differ only in layout and comments
    calls: tuple[tuple[str, str], ...] = ()  # such as ("checkpoint", "prob")
    modules: frozenset[str] = frozenset()  # that it imports, at any depth
    parameters: tuple[str, ...] | None = None  # of the function that it defines
    docstring: str = ""
    provided: bool = False  # it is the lab's, or stands inside the guard of a provided cell
    problem: str = ""  # the syntax error
    doubtful: bool = False  # Colab's Python may read it all the same


@lru_cache(maxsize=512)  # a class hands in the same provided cells again and again
def statements_of(text: str) -> tuple[Statement, ...]:
    try:
        return tuple(parsed(text))
    except UNPARSABLE:
        return tuple(statement for piece in pieces(text) for statement in salvaged(piece))


def require_few(statements: int) -> None:
    if statements > STATEMENT_LIMIT:
        raise Unreadable(f"is over the limit of {STATEMENT_LIMIT:,} statements")


def salvaged(text: str) -> list[Statement]:
    try:
        return list(parsed(text))
    except UNPARSABLE as error:
        if text.startswith('"""'):  # a script's Markdown, where LaTeX such as \xi is a bad escape
            prose, _, rest = text.partition('"""\n\n')
            return [Statement("prose", prose), *statements_of(rest)]
        if (mended := without_broken_methods(text)) != text:
            return salvaged(mended)
        if cut := next_cell(text, error):
            return [*statements_of(text[:cut]), *statements_of(text[cut:])]
        problem = syntax_problem(error) if isinstance(error, SyntaxError) else f"{error}"[:120]
        bound = re.findall(r"(?m)^[ \t]*def +(\w+)|^(?:class +(\w+)|(\w+) *=)", text)
        doubtful = not isinstance(error, SyntaxError | ValueError) or (
            sys.version_info < (3, 12) and bool(NEWER_SYNTAX.search(problem))
        )
        names = frozenset(map("".join, bound))
        return [Statement("broken", text, names, problem=problem, doubtful=doubtful)]


def without_broken_methods(text: str) -> str:
    """A syntax error in one method of a class costs that method, which then raises it."""
    head = re.match(r"(?:@.*\n)*class .*\n(?:(?![ \t]+(?:def |@)).*\n)*([ \t]+)", text)
    if not head or len(text) > CLASS_LIMIT:
        return text
    indent, start = head[1], head.start(1)
    methods = re.findall(
        rf"(?ms)(?:^{indent}@.*?)?^{indent}def .*?(?=^{indent}(?:def |@)|\Z)", text[start:]
    )
    for source in methods:
        try:
            ast.parse(f"class _:\n{source}")
        except SyntaxError as error:
            name, problem = re.findall(r"def +(\w*)", source)[0], syntax_problem(error)
            raises = f"{indent}def {name}(*_, **__): raise SyntaxError({problem!r})\n"
            text = text.replace(source, raises) if name.isidentifier() else text
    return text


def next_cell(text: str, error: Exception) -> int:
    """Where a script has gone on to another cell, which only a blank line shows; or else 0."""
    if isinstance(error, IndentationError) and error.lineno:
        cut = len("".join(text.splitlines(keepends=True)[: error.lineno - 1]))
        rest = text[cut:].lstrip()
        stands_alone = rest.startswith(("def ", "class ", "@")) or "return" not in rest
        return cut if text[:cut].endswith("\n\n") and text[:cut].strip() and stands_alone else 0
    found = re.search(r"\S\s*\n\n(?=\w)", text) if text.count("\n\n") < 50 else None
    return found.end() if found else 0


def pieces(text: str) -> Iterator[str]:
    """Split at the lines that start a statement, without needing any of it to be valid."""
    start = depth = 0
    decorated = text.startswith("@")
    for match in PIECES.finditer(text):
        depth = max(0, depth + bool(match["open"]) - bool(match["close"]))
        here = match.end()
        if match["line"] and (
            BEGINS.match(text, here) or not (depth or CONTINUES.match(text, here))
        ):
            if not decorated:
                yield text[start:here]
                start = here
            depth, decorated = 0, text.startswith("@", here)
    yield text[start:]


def parsed(text: str) -> Iterator[Statement]:
    try:
        tree = ast.parse(text, "<cell>")
    except SyntaxError:
        text = without_magics(text)
        tree = ast.parse(text, "<cell>")
    require_few(len(tree.body))
    yield from each_of(tree.body, text.split("\n"))


def each_of(nodes: list[ast.stmt], lines: list[str]) -> Iterator[Statement]:
    for node in nodes:
        match node:
            case ast.FunctionDef(name) if name in SETUP_FUNCTIONS:  # long, and never run
                yield Statement("definition", "", frozenset({name}))
            case ast.If(ast.Compare(ast.Constant("checkpoint"), [ast.NotIn()]), _, work):
                match work:
                    case [ast.If(ast.Call(ast.Attribute(ast.Name("checkpoint"), "ready")), body)]:
                        work = body
                yield from (replace(s, provided=True) for s in each_of(work, lines))
            case ast.Expr(ast.Constant(str(prose))):
                yield Statement("prose", prose)
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), _), args)):
                yield from magic([str(getattr(arg, "value", "")) for arg in args])
            case _:
                yield described(node, lines)


def without_magics(text: str) -> str:
    marks = len(re.findall(r"(?m)^[ \t]*[%!?]|= *[%!]|\?$", text))
    if marks * len(text) > MAGIC_BUDGET or not (marks or re.match(r"\n*([ \t]|>>>|In \[)", text)):
        return text
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return INLINE.sub(inlined, TransformerManager().transform_cell(text))
    except Exception:  # its tokenizer has ways of its own to fail on broken code
        return text


def inlined(match: re.Match[str]) -> str:
    """`%time` and `%run` as plain Python, since they may stand anywhere and give a value."""
    argument = str(ast.literal_eval(match[2]))
    return argument if match[1] == "time" else f"exec(open({argument.split()[-1]!r}).read())"


def magic(args: list[str]) -> Iterator[Statement]:
    yield Statement("magic", args[0] if args else "")
    match args:
        case [name, *_, code] if name in RUNS_ITS_CODE:
            yield from statements_of(code)
        case ["writefile", file, code] if file.endswith(".py"):
            write = f"__import__('pathlib').Path({file.split()[-1]!r}).write_text({code!r})"
            yield from statements_of(f"exec({write!r})")  # so that any answer may depend on it


def described(node: ast.stmt, lines: list[str]) -> Statement:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    first, last = first_line(node), node.end_lineno or node.lineno
    shares_a_line = (
        node.col_offset or lines[last - 1].encode()[node.end_col_offset :].strip()[:1] == b";"
    )
    source = ast.unparse(node) if shares_a_line else "\n".join(lines[first - 1 : last])

    kind: Kind = "import" if isinstance(node, ast.Import | ast.ImportFrom) else "other"
    parameters, docstring, essence = None, "", list[ast.AST]([node])
    match node:
        case ast.FunctionDef(args=args):
            kind, docstring = "definition", ast.get_docstring(node) or ""
            parameters = tuple(argument.arg for argument in args.posonlyargs + args.args)
            # A stub is still the stub if a later release rewords its docstring or its types.
            essence = [*decorators, ast.Name(node.name), *node.body[bool(docstring) :]]
        case ast.Assign(value=ast.Lambda(args)):
            parameters = tuple(argument.arg for argument in args.args)
        case ast.ClassDef():
            kind, docstring = "definition", ast.get_docstring(node) or ""

    nodes, fingerprint = flattened(essence)
    calls, changes = [], set[str]()
    for inner in nodes:
        match inner:
            case ast.Call(ast.Name("checkpoint" | "use_reference" as f), [ast.Constant(str(name))]):
                calls.append((f, name))
            case _:
                changes.add(changed_name(inner))
    binds, uses = names_in(source)
    return Statement(
        kind,
        source,
        binds,
        uses,
        changes=uses & changes,
        fingerprint=fingerprint,
        calls=tuple(calls),
        modules=imports_in(nodes),
        parameters=parameters,
        docstring=docstring,
    )


def flattened(nodes: list[ast.AST]) -> tuple[list[ast.AST], str]:
    """The telling nodes under these, and a digest of all. `ast.dump` would run out of stack."""
    nodes, outline = list(nodes), list[object]()
    for node in nodes:
        outline.append(type(node).__name__)
        for field in node._fields:
            if field == "ctx":  # a third of all nodes, and it follows from where the name stands
                continue
            if isinstance(value := getattr(node, field, None), ast.AST):
                nodes.append(value)
            elif isinstance(value, list):
                nodes += [item for item in value if isinstance(item, ast.AST)]
                outline.append(len(value))
            else:
                outline.append(value)
    digest = hashlib.sha256(repr(outline).encode()).hexdigest()[:24]
    return [node for node in nodes if type(node) in TELLING], digest
