from contextlib import closing

import pytest

from tests.compilers.machines import CC, JAVAC
from unstuck.compilers.gcc import CCompiler
from unstuck.compilers.javac import JavaCompiler


@pytest.fixture(scope="session")
def cc():
    with closing(CCompiler(CC)) as compiler:
        yield compiler


@pytest.fixture(scope="session")
def javac():
    with closing(JavaCompiler(JAVAC)) as compiler:
        yield compiler


@pytest.fixture
def folder(tmp_path):
    """Named as awkwardly as a student's may be."""
    path = tmp_path / "-José's 课程 (1)" / "week 1"
    path.mkdir(parents=True)
    return path
