"""Every explanation carries a program that triggers it. This compiles them all."""

import pytest

from tests.explain.programs import program
from unstuck.course import Course
from unstuck.explain.code import Code
from unstuck.explain.kinds import CATALOGUES, kind_of

STRICT = Course(c_flags=("-Wall", "-Wextra", "-Wno-unused-parameter"), java_flags=("-Xlint:empty", "--release=17"))
# gcc judges indentation only in a file on disk, and this class file error needs a damaged class.
NO_EXAMPLE = {"misleading-indentation", "unreadable-class"}
MESSAGES = [
    pytest.param(language, entry, id=f"{language}-{entry.kind}")
    for language, catalogue in CATALOGUES.items()
    for entry in catalogue.messages
    if entry.kind not in NO_EXAMPLE
]
MISTAKES = [
    pytest.param(language, entry, id=f"{language}-{entry.advise.__name__}")
    for language, catalogue in CATALOGUES.items()
    for entry in catalogue.mistakes
]


def sites(compilers, language, example):
    document = program(example, language, STRICT)
    code = Code(document)
    return [CATALOGUES[language].site(code, diagnostic) for diagnostic in compilers[language].check(document)]


def assert_well_formed(text):
    assert text.endswith((".", "?", ".)")) and len(text) < 260
    assert text.count("`") % 2 == 0 and "``" not in text and "None" not in text


@pytest.mark.parametrize(("language", "entry"), MESSAGES)
def test_message(compilers, language, entry):
    found = sites(compilers, language, entry.example)
    own = [site for site in found if site.entry is entry]
    if not own and not compilers[language].describe().startswith(("gcc (Debian 12", "javac 17")):
        # Another compiler may word this mistake as another kind, or accept it. What it does say must be known.
        assert all(site.entry for site in found)
        return
    assert_well_formed(own[0].fill(*entry.says))
    assert kind_of(own[0].diagnostic.message, language) == entry.kind


@pytest.mark.parametrize(("language", "entry"), MISTAKES)
def test_mistake(compilers, language, entry):
    advice = [CATALOGUES[language].advise(site) for site in sites(compilers, language, entry.example)]
    assert_well_formed(next(said.text for source, said in advice if source is entry))
