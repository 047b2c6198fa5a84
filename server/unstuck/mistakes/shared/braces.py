"""Braces that do not pair up."""

from collections.abc import Iterator
from itertools import islice, repeat

from unstuck.analysis.braces import (
    Unclosed,
    block_indent,
    block_line,
    block_name,
    misaligned,
    surplus_closers,
    unclosed_blocks,
    unopened_blocks,
)
from unstuck.analysis.branching import is_inside_its_if
from unstuck.analysis.code import Code
from unstuck.mistakes.mistake import SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, REMOTE, UNLIKELY, VERY_LIKELY, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import line_after
from unstuck.source.text import Edit, apply_edits, minimal_edits

_CHOICES = 3
_MOST_MISSING = 6
_OUT_OF_PLACE = ("public", "private", "protected", "static", "catch", "else", "while")


def _closer(code: Code, block: Unclosed) -> Edit:
    return line_after(code.document, code.end(block.last), "}", block_indent(code, block.brace))


def _about(code: Code, block: Unclosed) -> dict[str, object]:
    name, line = block_name(code, block.brace), block_line(code, block.brace)
    return {"block": name, "line": line, "last": code.line(block.last)}


def _blames_a_brace(site: Site) -> bool:
    at_end = site.kind in ("unfinished-file", "nested-function") or site.at >= len(site.code) - 1
    return at_end or site.word in _OUT_OF_PLACE


@mistake(
    SYNTAX,
    says="The `{block}` on line {line} is never closed. Going by the indentation, its `}}` belongs after line {last}.",
    hint="A block is opened and never closed. Follow the indentation down from the `{block}` on line {line}.",
    title="Close the `{block}` on line {line} with `}}` after line {last}",
    example=[
        "for (a = 0; a < 3; a++) {\n    b += a;«¦\n}»\nb = 0;",
        "while (a < b) {\n    if (a > 0) {\n        a++;«¦\n    }»\n    b--;\n}\na = 0;",
        Only("c", "int one(void) {\n    return 1;«¦\n}»\nint main(void) {\n    return one();\n}"),
        Only("java", "static int one() {\n    return 1;«¦\n}»\nstatic int two() {\n    return 2;\n}"),
    ],
)
def missing_closing_brace(site: Site) -> Iterator[Reading]:
    code, end = site.code, len(site.document.text)
    blocks = islice(unclosed_blocks(code), _CHOICES if code.brace_balance > 0 else 0)
    best = CERTAIN if code.brace_balance == 1 else EVEN
    if is_inside_its_if(code, site.at):
        return
    for block, prior in zip(blocks, (best, UNLIKELY, REMOTE), strict=False):
        if block.indented:
            prior = prior if _blames_a_brace(site) else min(prior, POSSIBLE)
            yield Reading((_closer(code, block),), prior, reach=end, about=_about(code, block))


@mistake(
    SYNTAX,
    says="A `}}` is missing, and the indentation does not show where. The `{block}` on line {line} may end after "
    "line {last}.",
    hint="A block is opened and never closed. Indent the code below line {line} to see which.",
    title="Close the `{block}` on line {line} with `}}` after line {last}",
    guess=True,
    choice=Only("c", "for (a = 0; a < 3; a++) {\nb += a;\nb *= 2;«¦\n}»"),
)
def missing_brace_in_flat_code(site: Site) -> Iterator[Reading]:
    code = site.code
    if code.brace_balance <= 0 or not _blames_a_brace(site):
        return
    for block in islice((block for block in islice(unclosed_blocks(code), _CHOICES) if not block.indented), 1):
        ends = [index for index in code.children(block.brace) if code[index] == ";" and index < block.last]
        before_return = [index for index in ends if code[index + 1] == "return"][-1:]
        in_a_function = code.function(block.brace) >= 0
        for last in [*before_return, *ends[:1], block.last] if in_a_function else [block.last]:
            ended, prior = block._replace(last=last), EVEN if last in before_return or not in_a_function else POSSIBLE
            yield Reading((_closer(code, ended),), prior, reach=len(site.document.text), about=_about(code, ended))


@mistake(
    SYNTAX,
    says="{missing} blocks are never closed, the `{block}` on line {line} among them. Each needs its `}}`.",
    hint="{missing} blocks are opened and never closed. Follow the indentation down from line {line}.",
    title="Add the {missing} missing `}}`",
    example="while (a < b) {\n    if (a > 0) {\n        a++;«¦\n    }»\n    b--;«¦\n}»\na = 0;",
)
def missing_closing_braces(site: Site) -> Iterator[Reading]:
    code, missing = site.code, site.code.brace_balance
    if not (1 < missing <= _MOST_MISSING and _blames_a_brace(site)):
        return
    about, indented = _about(code, next(unclosed_blocks(code))), True
    for _ in range(missing):
        block = next(unclosed_blocks(code))
        indented &= block.indented
        code = Code(code.document.with_text(apply_edits(code.document.text, [_closer(code, block)])))
    edits, end = minimal_edits(site.document.text, code.document.text), len(site.document.text)
    yield Reading(edits, VERY_LIKELY, reach=end, guess=not indented, missing=missing, about=about)


@mistake(
    SYNTAX,
    "unknown-type",
    "missing-body",
    says="There is one `}}` too many, because no `{{` opens the block of `{header}` on line {line}.",
    hint="A block is closed that was never opened. Look at how the one on line {line} begins.",
    title="Open the block on line {line} with `{{`",
    example=[
        "while (a < b)«¦ {»\n    a++;\n    b--;\n}\nif (a > 0) a = 0;",
        Only("c", "int one(void) { return 1; }\nint main(void)«¦ {»\n    return one();\n}"),
        Only("java", "static int one()«¦ {»\n    return 1;\n}"),
    ],
)
def missing_opening_brace(site: Site) -> Iterator[Reading]:
    code = site.code
    if code.brace_balance >= 0:
        return
    blocks = sorted(unopened_blocks(code, site.at), key=lambda block: not block.aligned)[:_CHOICES]
    for header, aligned in blocks:
        yield Reading(
            site.edit.insert(header.stop, "{"),
            VERY_LIKELY if aligned else REMOTE,
            reach=len(site.document.text),
            guess=not aligned,
            header=code.quote(header.start, header.stop - 1),
            line=code.line(header.start),
        )


@mistake(
    SYNTAX,
    says="There are more `{brace}` than there are braces to pair them with. The one on line {line} seems to be extra.",
    hint="The braces do not pair up. Check which block each one near line {line} belongs to.",
    title="Remove the `{brace}` on line {line}",
    example="if (a > b) {\n    a = b;\n}\n«}\n¦»if (a > 0) b = 0;",
)
def surplus_brace(site: Site) -> Iterator[Reading]:
    code = site.code
    if code.brace_balance < 0:
        unopened = next((at for at in code.unopened if code[at] == "}"), len(code))
        places, best = surplus_closers(code, unopened), EVEN if code.function(site.at) < 0 else UNLIKELY
        priors = zip(places, (best, UNLIKELY, UNLIKELY, REMOTE), strict=False)
    else:
        places = [at for at, text in enumerate(code.texts) if text == "{" and code.brace_balance > 0]
        doubtful = [at for at in places if misaligned(code, at)]
        priors = zip(dict.fromkeys([*doubtful[:2], *doubtful[-2:], *places[-_CHOICES:]]), repeat(REMOTE))
    for at, prior in priors:
        yield Reading(site.edit.remove(at), prior, reach=len(site.document.text), brace=code[at], line=code.line(at))


@mistake(
    SYNTAX,
    says="There are {extra} more `}}` than `{{`. Those from line {line} on have nothing to close.",
    hint="More blocks are closed than were opened. Check which block each brace near line {line} belongs to.",
    title="Remove the {extra} `}}` that close nothing",
    choice=Only("c", "int main(void) {\n    return 0;\n}\n«}\n}\n¦»// end"),
)
def surplus_braces(site: Site) -> Iterator[Reading]:
    code = site.code
    extra = [at for at in code.unopened if code[at] == "}"]
    if code.brace_balance < -1 and site.word == "}" and len({code.line(at) for at in extra}) == len(extra):
        yield Reading(site.edit.remove(*extra), LIKELY, extra=len(extra), line=code.line(extra[0]))
