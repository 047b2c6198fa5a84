import sys

import pytest

from tests.compilers.machines import lay_out, opened, script
from unstuck.compilers.diagnostic import CompilerError
from unstuck.compilers.gcc import CCompiler
from unstuck.compilers.javac import JavaCompiler
from unstuck.source.document import Document

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="stands in for compilers with shell scripts")


@pytest.fixture
def bare(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("platform", "for_c", "for_java"),
    [
        ("linux", "apt install build-essential", "default-jdk"),
        ("darwin", "xcode-select", "brew"),
        ("win32", "MSYS2", "adoptium"),
    ],
)
def test_a_missing_compiler_says_how_to_install_one_on_this_system(bare, monkeypatch, platform, for_c, for_java):
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(CompilerError, match=for_c):
        CCompiler().check(Document("", "c"))
    with pytest.raises(CompilerError, match=for_java):
        JavaCompiler().check(Document("", "java"))


def test_a_compiler_installed_later_is_found(bare):
    compiler = CCompiler()
    with pytest.raises(CompilerError):
        compiler.describe()
    script(bare / "clang", "echo Apple clang version 16.0.0")
    assert compiler.describe() == "Apple clang version 16.0.0"


def test_the_stubs_of_a_fresh_mac_count_as_missing(bare):
    script(bare / "gcc", "echo 'xcode-select: note: No developer tools were found'; exit 1")
    for name in ("java", "javac"):
        script(bare / name, "echo 'Unable to locate a Java Runtime.'; exit 1")
    with pytest.raises(CompilerError, match=r"No developer tools.*Install"):
        CCompiler().check(Document("", "c"))
    with pytest.raises(CompilerError, match=r"Install.*Unable to locate"):
        JavaCompiler().check(Document("", "java"))


def test_the_current_folder_is_never_searched(bare, monkeypatch):
    script(bare / "gcc", "")
    monkeypatch.chdir(bare)
    monkeypatch.setenv("PATH", ".::bin")
    with pytest.raises(CompilerError, match="not found"):
        CCompiler().describe()


def test_windows_programs_end_in_exe_and_java_home_is_tried(bare, monkeypatch):
    (bare / "jdk/bin").mkdir(parents=True)
    expected = [script(bare / name, "") for name in ("gcc.exe", "jdk/bin/javac.exe", "jdk/bin/java.exe")]
    monkeypatch.setenv("JAVA_HOME", str(bare / "jdk"))
    monkeypatch.setattr(sys, "platform", "win32")
    assert [CCompiler().program, JavaCompiler().program, JavaCompiler().java] == expected


def test_mingw_6_is_given_no_flag_that_it_lacks(bare):
    body = """case "$*" in
        --version) echo 'gcc.exe (MinGW.org GCC-6.3.0-1) 6.3.0' ;;
        *fixits*|*plain-output*|*column-unit*) echo 'gcc.exe: error: unrecognized command line option'; exit 1 ;;
        *) printf "<stdin>:1:9: error: 'm' undeclared here (not in a function)\\r\\n"; exit 1 ;;
    esac"""
    (error,) = CCompiler(script(bare / "gcc", body)).check(Document("int n = m;", "c"))
    assert (error.start, error.message) == (8, "'m' undeclared here (not in a function)")


@pytest.mark.parametrize(
    ("name", "setting"), [("main.c", '[c]\nstandard = "c47"'), ("Main.java", "[java]\nrelease = 99")]
)
def test_a_setting_that_the_compiler_lacks_is_named(cc, javac, folder, name, setting):
    lay_out(folder, {name: " ", "unstuck.toml": setting})
    with pytest.raises(CompilerError, match=r"c47|99"):
        (cc if name == "main.c" else javac).check(opened(folder, name))
