"""Keywords that are misspelt, and names that the language does not allow."""

from collections.abc import Iterator

from unstuck.analysis.code import CONTROL, PRIMITIVES, Code
from unstuck.analysis.likeness import nearest
from unstuck.mistakes.mistake import ANY, SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, REMOTE, UNLIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.text import Edit

_FOREIGN = {"elif": "else if", "elsif": "else if", "elseif": "else if", "foreach": "for"}
_TYPES = PRIMITIVES - {"void"} | {"String"}
_UNKNOWN = ("undeclared-name", "unknown-type", "undeclared-function", "undefined-function", "missing-type")
_CLASSES = ("Double", "Float", "Long", "Short", "Boolean", "Byte", "Class", "Void", "Enum")
_VALUES = ("true", "false", "null")
_LEAST_LIKENESS = 0.4
_OFTEN = 3


def _unknown_words(site: Site) -> Iterator[int]:
    """Undeclared names that may have set off the error. A name that is used again and again is a variable."""
    code = site.code
    for index in site.nearby if site.syntax else site.near:
        word = code[index]
        declared = index in code.functions or any(not each.node.has_error for each in code.declared.get(word, ()))
        blamed = word == site["name"] or (site.syntax and (code.uses[word] <= _OFTEN or word.lower() in _FOREIGN))
        if code.kind(index) == "name" and len(word) > 1 and blamed and not declared and code[index - 1] != ".":
            yield index


def _keyword_may_stand(code: Code, index: int) -> bool:
    """Here, and a name could not."""
    before_block = code[index + 1] == "{" or code[code.partner.get(index + 1, -2) + 1] == "{"
    before_word = code.kind(index + 1) in ("name", "keyword", "number") and not code.starts_line(index + 1)
    return before_block or before_word or (code[index + 1] == ";" and code[index - 1] in (";", "{", "}", ")"))


@mistake(
    SYNTAX,
    *_UNKNOWN,
    says="`{written}` is not a word of the language: write `{keyword}`.",
    hint="`{written}` is not a word of the language. Check how it is spelt, capitals included.",
    title="Change `{written}` to `{keyword}`",
    exempt=(Guard.REDIRECTS_CALL,),
    example=[
        "«whlie¦while» (a < 3) {\n    a++;\n}",
        "«If¦if» (a > b) {\n    a = b;\n}",
        "if (a == 1) {\n    a = 2;\n} «elif¦else if» (a == 2) {\n    a = 3;\n}",
        Only("c", "if (a == 1) a = 2;\n«elseif¦else if» (a == 2) a = 3;"),
        Only("c", "«retrun¦return» a;"),
        Only("java", "static int half(int n) {\n«retrun¦return» (n + 1) / 2;\n}"),
    ],
)
def misspelt_keyword(site: Site) -> Iterator[Reading]:
    code = site.code
    for index in _unknown_words(site):
        word = code[index]
        meant = [(CERTAIN, _FOREIGN[word.lower()])] if word.lower() in _FOREIGN else []
        if not (meant or (word in _CLASSES and code.grammar.has_classes)):
            meant = nearest(word, code.grammar.keywords, _LEAST_LIKENESS)[:2]
        for prior, keyword in meant:
            if keyword in _VALUES and code.grammar.has_classes and not site.syntax:
                continue  # an unknown constant is read with all its uses, among Java's names
            fits = word.lower() in (keyword, *_FOREIGN) or _keyword_may_stand(code, index)
            fits = fits or (keyword == "return" and site.syntax and code[index + 1] in ("(", "-"))
            heads = keyword in (*CONTROL, "else", "else if")
            if abs(len(keyword) - len(word)) <= 2 or word.lower() in _FOREIGN:
                yield Reading(
                    site.edit.swap([index], keyword),
                    prior if fits else min(prior, UNLIKELY),
                    reach=code.end_of_next_block(index) if heads else code.end(index + 1),
                    written=word,
                    keyword=keyword,
                )


@mistake(
    SYNTAX,
    *_UNKNOWN,
    says="`{written}` is read as one name. Put a space in it: `{keyword} {rest}`.",
    hint="`{written}` is read as one name.",
    title="Write `{written}` as `{keyword} {rest}`",
    exempt=(Guard.INVENTS_VALUE,),
    example=["«intcount¦int count» = 3;\na = count;", Only("java", "«introws¦int rows»[] = new int[3];\nrows[0] = 1;")],
)
def keyword_joined_to_name(site: Site) -> Iterator[Reading]:
    code = site.code
    for index in _unknown_words(site):
        word = code[index]
        for keyword in sorted(each for each in code.grammar.keywords if word.startswith(each) and len(each) > 2):
            rest = word.removeprefix(keyword)
            known = (code.uses[rest] or rest.isdigit()) and code.uses[word] == 1
            edits, reach = site.edit.swap([index], f"{keyword} {rest}"), code.end_of_line(index)
            yield Reading(edits, CERTAIN if known else UNLIKELY, reach=reach, written=word, keyword=keyword, rest=rest)


def _places(code: Code, written: list[str]) -> list[int]:
    starts = (at for at, text in enumerate(code.texts) if text == written[0])
    return [at for at in starts if code.texts[at : at + len(written)] == written]


@mistake(
    SYNTAX,
    says="A name has only letters, digits and `_`, so `{written}` is not one name. Write it as `{joined}`.",
    hint="`{written}` is not read as one name.",
    title="Write `{written}` as `{joined}` throughout",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS),
    example=[
        "int my«-¦_»mark = 3;\na = my«-¦_»mark;",
        "int my« ¦_»mark = 3;\na = my« ¦_»mark;",
        "int my« ¦_»mark = 3, top« ¦_»mark = 4;\na = my« ¦_»mark + top« ¦_»mark;",
    ],
)
def name_in_two_parts(site: Site) -> Iterator[Reading]:
    code = site.code
    for first in (site.at - 1, site.at):
        if code[first - 1] not in _TYPES or not (parts := _split_name(code, first)):
            continue
        listed = (
            at + 1 for at in site.on_line if at > first and code[at] == "," and code.parent(at) == code.parent(first)
        )
        others = [other for at in listed if (other := _split_name(code, at)) and len(_places(code, other)) > 1]
        edits = {
            Edit(code.end(at), code.start(at + len(name) - 1), "_")
            for name in (parts, *others)
            for at in _places(code, name)
        }
        yield Reading(
            tuple(sorted(edits, key=lambda edit: edit.start)),
            CERTAIN if len(_places(code, parts)) > 1 else REMOTE,
            title="Join the parts of each name in this declaration with `_`, throughout" if others else (),
            written=code.quote(first, first + len(parts) - 1),
            joined=f"{parts[0]}_{parts[-1]}",
        )


def _split_name(code: Code, first: int) -> list[str]:
    """Two names with a space or a `-` between them, or nothing."""
    last = first + 2 if code[first + 1] == "-" else first + 1
    return code.texts[first : last + 1] if code.kind(first) == code.kind(last) == "name" else []


@mistake(
    ANY,
    says="`{written}` cannot be a name, because a name cannot start with a digit. Call it `n{written}`, for example.",
    hint="`{written}` cannot be a name. Look at how it begins.",
    title="Call it `n{written}` throughout",
    example="int «¦n»2nd = 3;\na = «¦n»2nd;",
)
def name_begins_with_digit(site: Site) -> Iterator[Reading]:
    code = site.code
    for first in site.near:
        if (
            code[first - 1] in _TYPES
            and code[first].isdigit()
            and code.kind(first + 1) == "name"
            and code.touches(first)
        ):
            starts = map(code.start, _places(code, code.texts[first : first + 2]))
            yield Reading(tuple(Edit(at, at, "n") for at in starts), written=code.quote(first, first + 1))


@mistake(
    SYNTAX,
    says="`{written}` is a word of the language, so it cannot be a name. Call it `my_{written}`, for example.",
    hint="`{written}` is a word of the language, so it cannot be a name.",
    title="Call it `my_{written}` throughout",
    exempt=(Guard.DROPS_CONTROL,),
    example=[
        "int «¦my_»case = 3;\nswitch («¦my_»case) {\ncase 3: «¦my_»case++;\n}",
        "int «¦my_»long = 3;\nlong wide = (long)«¦my_»long;\na = «¦my_»long;",
    ],
)
def keyword_as_name(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in site.near:
        listed = code[at - 1] == "," and code[code.statement_start(at)] in _TYPES
        declared = (code[at - 1] in _TYPES or listed) and code[at + 1] in ("=", ";", ",", "[")
        if declared and code.kind(at) == "keyword" and not code.starts_line(at):
            uses = [index for index in _places(code, [code[at]]) if index > at and _is_value(code, index)]
            edits, reach = site.edit.swap([at, *uses], f"my_{code[at]}"), code.end_of_line(at)
            yield Reading(edits, CERTAIN if uses else UNLIKELY, reach=reach, written=code[at])


def _is_value(code: Code, at: int) -> bool:
    before, after = code[at - 1], code[at + 1]
    if code.kind(at + 1) != "punct" or after in ("(", "{", ":") or before in _TYPES:
        return False
    if after == ";":
        return code[at] not in ("break", "continue", "return")
    is_cast = (before, after) == ("(", ")") and code.kind(at - 2) == "punct"
    return code[at] not in _TYPES or not (is_cast or code[at - 2] == "sizeof" or code[at + 2] == "]")


@mistake(
    ANY,
    says="`default` is a label by itself, so no `case` goes before it.",
    hint="Look at how the last label of a `switch` is written.",
    title="Remove the `case` before `default`",
    exempt=(Guard.DROPS_CONTROL, Guard.DROPS_WORDS),
    example="switch (a) {\ncase 1:\n    b = 1;\n    break;\n«case ¦»default:\n    b = 2;\n}",
)
def case_before_default(site: Site) -> Iterator[Reading]:
    for at in site.near:
        if (site.code[at], site.code[at + 1]) == ("case", "default"):
            yield Reading(site.edit.remove(at), CERTAIN)
