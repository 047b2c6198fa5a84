"""Which brace is missing, going by the indentation."""

from collections.abc import Iterator
from typing import NamedTuple

from unstuck.analysis.code import CONTROL, Code

_HEADS = CONTROL | {"else", "do", "try", "catch"}
_TYPE_HEADS = ("class", "struct", "interface", "enum", "extends", "implements", "throws")
_LONGEST_BLOCK = 300
_MOST_BRACES = 60


class Unclosed(NamedTuple):
    brace: int
    last: int
    """The token that its `}` should follow."""
    indented: bool
    """Whether the indentation shows where the block ends."""


class Unopened(NamedTuple):
    header: range
    aligned: bool
    """A `}` lines up with it, or it begins a function."""


def unclosed_blocks(code: Code) -> Iterator[Unclosed]:
    """The blocks that may lack their `}`, the likeliest first.

    A block without its `}` takes its parent's, and so on outwards. The likeliest is the one for which handing those
    braces back lines up the most of them, and in which the indentation ends early.
    """
    gains: dict[int, int] = {}
    for index in (index for index, text in enumerate(code.texts) if text == "{"):
        parent, closer = code.parent(index), code.partner.get(index)
        if closer is None:
            gains[index] = 0
        elif parent in gains:
            gains[index] = gains[parent] + _fit(code, parent, closer) - _fit(code, index, closer)

    definitions = {code.statement_start(name) for name in code.functions}

    def rank(block: Unclosed) -> tuple[int, bool, int]:
        brace, after = block.brace, block.last + 1
        cut_short = block.indented and code[after] not in ("}", "")
        lonely = brace not in code.partner
        return gains[brace] + (1 if cut_short else 0), lonely, brace if lonely or cut_short else -brace

    return iter(sorted((_extent(code, brace, definitions) for brace in gains), key=rank, reverse=True))


def unopened_blocks(code: Code, before: int) -> Iterator[Unopened]:
    """The headers up to this token that no `{` follows, the nearest first."""
    starts = [index for index in range(len(code)) if code.starts_line(index)]
    for number in reversed(range(len(starts) - 1)):
        first, stop = starts[number], starts[number + 1]
        heads = code[stop - 1] in (")", "else", "do", "try") or code[stop - 2] in _TYPE_HEADS
        if first > before or not heads or code[stop] in ("{", ";"):
            continue
        below = starts[number + 1 : number + _LONGEST_BLOCK]
        following = next((index for index in below if code.indent(index) <= code.indent(first)), starts[-1])
        aligned = code[following] == "}" and code.indent(following) == code.indent(first)
        if aligned or _begins_function(code, first, stop):
            yield Unopened(range(first, stop), True)
        elif code[first] in _HEADS:
            yield Unopened(range(first, stop), False)


def surplus_closers(code: Code, before: int) -> list[int]:
    """The `}` up to this token, that first without which the most braces line up. Among equals, the last."""
    braces = [at for at in range(min(before + 1, len(code))) if code[at] in ("{", "}")][-_MOST_BRACES:]

    def lined_up(without: int) -> int:
        opened, total = [], 0
        for at in braces:
            if code[at] == "{":
                opened.append(at)
            elif at != without and opened:
                total += _fit(code, opened.pop(), at)
        return total

    return sorted((at for at in braces if code[at] == "}"), key=lambda at: (lined_up(at), at), reverse=True)


def misaligned(code: Code, brace: int) -> bool:
    return brace not in code.partner or not _fit(code, *sorted((brace, code.partner[brace])))


def block_name(code: Code, brace: int) -> str:
    """The word by which a student knows a block: `for`, `else`, a function's name, or else its `{`."""
    word = code.owner(brace)
    return code[word] if code.kind(word) in ("name", "keyword") else "{"


def block_line(code: Code, brace: int) -> int:
    return code.line(code.owner(brace) if block_name(code, brace) != "{" else brace)


def block_indent(code: Code, brace: int) -> str:
    return code.document.lines.indent(code.line(_hanger(code, brace)) - 1)


def _hanger(code: Code, brace: int) -> int:
    """A token on the line that a block hangs from."""
    return brace if code.starts_line(brace) else max(code.owner(brace), 0)


def _fit(code: Code, opener: int, closer: int) -> int:
    """A point for two braces that line up."""
    levels = code.indent(_hanger(code, opener)), code.indent(code.owner(opener))
    if code.starts_line(closer):
        return 1 if code.indent(closer) in levels else 0
    # One that follows a statement shows in where the next line begins, unless the block has just that one line.
    ends_there = code.starts_line(closer + 1) and code.indent(closer + 1) in levels
    return 1 if ends_there or code.line(opener + 1) == code.line(closer) else 0


def _extent(code: Code, brace: int, definitions: set[int]) -> Unclosed:
    level, last = code.indent(_hanger(code, brace)), brace
    indented, children = _is_indented(code, brace), code.children(brace)
    definitions = definitions if code.function(brace + 1) >= 0 else set()
    for index in children:
        begins = code[index - 1] in (";", "}") and code[index] not in ("{", "case", "default")
        outdented = indented and code.starts_line(index) and code.indent(index) <= level
        if index in definitions or (begins and (outdented or _returns_outside(code, brace, index))):
            break
        last = code.partner.get(index, len(code) - 1) if code[index] == "{" else max(code.partner.get(index, 0), index)
    # Where the next block is flat, the student may only have stopped indenting.
    following = next((index for index in children if index > last and code[index] == "{"), brace)
    return Unclosed(brace, last, indented and (last + 1 in definitions or _is_indented(code, following)))


def _is_indented(code: Code, brace: int) -> bool:
    return code.indent(brace + 1) > code.indent(_hanger(code, brace))


def _returns_outside(code: Code, brace: int, word: int) -> bool:
    """A loop with a plain `return` would never come round again, and the `return` that ends `main` is its own."""
    if code[word] != "return" or code.function(brace) < 0:
        return False
    ends_main = code[code.function(brace)] == "main" and code.expression_end(word) + 3 == len(code)
    return ends_main or code[code.owner(brace)] in ("for", "while")


def _begins_function(code: Code, first: int, stop: int) -> bool:
    opener = code.partner.get(stop - 1, first)
    named = opener - first >= 2 and code.kind(first) in ("name", "keyword") and code.kind(opener - 1) == "name"
    return named and not set(code.texts[first:opener]) & {*_HEADS, "=", ".", "return", "new"}
