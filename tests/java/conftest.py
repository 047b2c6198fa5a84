import pytest

from unstuck.compilers.javac import JavaCompiler


@pytest.fixture(scope="package")
def javac():
    compiler = JavaCompiler()
    yield compiler
    compiler.close()
