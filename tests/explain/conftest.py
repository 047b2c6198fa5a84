from contextlib import closing

import pytest

from tests.compilers.machines import CC, JAVAC
from unstuck.compilers.gcc import CCompiler
from unstuck.compilers.javac import JavaCompiler


@pytest.fixture(scope="session")
def compilers():
    with closing(CCompiler(CC)) as cc, closing(JavaCompiler(JAVAC)) as javac:
        yield {"c": cc, "java": javac}
