"""The braces and labels of a `switch`."""

import re
from collections.abc import Iterator

from unstuck.analysis.likeness import FEW_SLIPS, likeness
from unstuck.mistakes.c.operands import as_character
from unstuck.mistakes.mistake import mistake
from unstuck.mistakes.reading import CERTAIN, Guard, Reading
from unstuck.mistakes.site import Site


@mistake(
    "case-not-constant",
    says="`{written}` is text, which a `case` cannot take. One character goes in single quotes: `{meant}`.",
    hint="`{written}` is text, which a `case` cannot take. How is a character written?",
    title="Write `{written}` as `{meant}`",
    example="char sign = getchar();\nswitch (sign) {\ncase «\"+\"¦'+'»: a += b;\n}",
)
def text_after_case(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in site.near:
        if code[at - 1] == "case" and (meant := as_character(code[at])):
            yield Reading(site.edit.swap([at], meant), CERTAIN, written=code[at], meant=meant)


@mistake(
    "unused-name",
    says="`{name}:` is read as a label for `goto`, so the `switch` never jumps here. Write `{meant}:`.",
    hint="`{name}:` is read as a label for `goto`, so the `switch` never jumps here. Look at how it is written.",
    title="Write `{name}` as `{meant}`",
    exempt=(Guard.INVENTS_VALUE,),
    example=[
        "switch (a) {\ncase 1: b = 1; break;\n«defualt¦default»: b = 2;\n}",
        "switch (a) {\ncase 1: b = 1; break;\n«case2¦case 2»: b = 2;\n}",
    ],
    correct="switch (a) {\ncase 1: b = 1; break;\nagain: b = 2;\n}",
)
def miswritten_switch_label(site: Site) -> Iterator[Reading]:
    code, name = site.code, site.word
    if name != site["name"] or code[site.at + 1] != ":" or code[code.owner(code.parent(site.at))] != "switch":
        return
    if numbered := re.fullmatch(r"[Cc]ase(\d+)", name):
        meant = f"case {numbered[1]}"
    elif likeness(name, "default") >= FEW_SLIPS:
        meant = "default"
    else:
        return
    yield Reading(site.edit.swap([site.at], meant), CERTAIN, meant=meant)


@mistake(
    "break-outside-loop",
    "case-outside-switch",
    says="The `switch` on line {line} covers only one statement. Put `{{` and `}}` around its cases.",
    hint="The `switch` on line {line} covers only one statement. Look at where it ends.",
    example="switch (a)\n    case 1: b = 1; break;\n    case 2: b = 2; break;",
)
def switch_without_braces(site: Site) -> Iterator[Reading]:
    code, block = site.code, site.code.parent(site.at)
    for word in [at for at in code.children(block) if code[at] == "switch" and at < site.at][-1:]:
        if code[code.partner.get(word + 1, word) + 1] == "case":
            jumps = [at for at in code.children(block) if code[at] in ("break", "case", "default")]
            place, reach = site.mark(word, "The `switch` is here."), code.end(max(jumps, default=site.at))
            yield Reading(place=place, reach=reach, line=code.line(word))
