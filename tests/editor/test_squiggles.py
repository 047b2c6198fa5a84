"""What is shown while a line is being typed."""

from threading import Event

import pytest

from tests.editor.programs import GOOD_C, MISSPELT_C
from unstuck.assistant import Assistant
from unstuck.lsp.analysis import analyse, prepare
from unstuck.lsp.buffers import Buffer, typed_line
from unstuck.lsp.squiggles import Squiggles
from unstuck.repair.candidate import Fix
from unstuck.source.text import Edit

NOTHING_SENT = None


def analysed(text, version=1):
    return analyse(Assistant(), prepare(Buffer("untitled:1", None, "c", version, text, "utf-16"), ()), Event())


@pytest.mark.parametrize(
    ("before", "old", "new", "lines_shown"),
    [
        (GOOD_C, "total);", "total); total =", NOTHING_SENT),
        (MISSPELT_C, "return 0;", "return (0;", NOTHING_SENT),
        (MISSPELT_C, "totl", "total", []),
        (MISSPELT_C, "totl", "tot", []),
        (MISSPELT_C, "= 3", "= 34", [4]),
        (GOOD_C.replace("= 3;", "= y;\n"), "\n\n    printf", "\n \n    printf", [3]),
    ],
    ids=["new error waits", "old error stays", "mended", "being mended", "unaffected", "line above"],
)
def test_while_typing(before, old, new, lines_shown):
    sent = []
    squiggles, first, second = Squiggles(sent.append), analysed(before), analysed(before.replace(old, new), 2)
    squiggles.show(first, "fix")
    line = typed_line(first.buffer, second.buffer)
    squiggles.show(second, "fix", line)
    shown = [found.range.start.line for found in sent[1].diagnostics] if sent[1:] else NOTHING_SENT
    assert shown == lines_shown
    squiggles.show(second, "fix")
    assert (sent[-1].version, len(sent[-1].diagnostics)) == (2, len(second.problems))


def test_a_trusted_fix_on_another_line_gives_the_place_but_not_the_patch():
    analysis, sent = analysed(MISSPELT_C), []
    at = MISSPELT_C.index("total")
    fix = Fix("Rename", (Edit(at, at + 5, "totl"),), 0.9, True, "test")
    Squiggles(sent.append).show(analysis.pointing_at(0, fix), "hint")
    place = sent[0].diagnostics[0].related_information[0]
    assert (place.location.range.start.line, place.message) == (3, "The fix probably belongs here.")
