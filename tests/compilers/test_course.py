import pytest

from unstuck.course import Course, course_of_command, find_course, lower_help
from unstuck.errors import UnstuckError

SETTINGS = """
help = "hint"

[c]
standard = "c99"
flags = ["-Wall -Wextra", "-DSIZE=3", "-lcs50", "-Igiven"]
include = "headers"

[java]
release = 17

[problems]
loops = ["week1/*.c"]
"""


def course(folder, content):
    (folder / "unstuck.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return find_course(folder / "week1" / "main.c")


def test_the_nearest_file_above_sets_the_course(folder):
    (folder.parent / "unstuck.toml").write_text('help = "off"')
    flags = ("-std=c99", "-Wall", "-Wextra", "-DSIZE=3", "-lcs50", f"-I{folder / 'headers'}", f"-I{folder / 'given'}")
    assert course(folder, SETTINGS) == Course(folder, "hint", flags, ("--release=17",), None, {"loops": ("week1/*.c",)})
    assert find_course(None) == Course()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SETTINGS,
        SETTINGS.replace("\n", "\r\n"),
        SETTINGS.replace("hint", "Hint").replace("c99", "C99"),
        SETTINGS.replace("17", '"17"'),
    ],
    ids=["mark", "CRLF", "capitals", "quoted number"],
)
def test_a_file_as_people_save_it_means_the_same(folder, saved):
    assert course(folder, saved) == course(folder, SETTINGS)


@pytest.mark.parametrize(
    "flag",
    [
        "-fplugin=./x.so",
        "-fpass-plugin=x.so",
        "-Xclang",
        "-load",
        "-B.",
        "-wrapper",
        "-specs=x",
        "--specs=x",
        "@flags",
        "-Wl,-x",
        "-Wp,-MD,x",
        "-Wa,-a=x",
        "-o",
        "-MD",
        "-MFx",
        "-save-temps",
        "-fdump-tree-all",
        "-ftime-trace",
        "-fmodules",
        "--config=x",
        "--sysroot=.",
        "-include",
        "-L.",
        "-l:x.so",
        "-l./x",
        "-DX=$(id)",
        "-fprofile-use",
        "-fsanitize-ignorelist=x",
    ],
)
def test_a_c_flag_that_loads_runs_or_writes_is_refused(folder, flag):
    with pytest.raises(UnstuckError, match="is not accepted"):
        course(folder, f'[c]\nflags = ["-Wall {flag}"]')


@pytest.mark.parametrize(
    "flag",
    ["-Xplugin:Spy", "-processor", "-proc:full", "-processorpath", "-J-javaagent:x", "-d", "-Xstdout", "@flags", "-cp"],
)
def test_a_java_flag_that_loads_runs_or_writes_is_refused(folder, flag):
    with pytest.raises(UnstuckError, match="is not accepted"):
        course(folder, f'[java]\nflags = ["{flag}"]')


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('[c]\nstandard = "c99 -fplugin=x.so"', "-fplugin"),
        ('[java]\nrelease = "17 -Xplugin:Spy"', "-Xplugin"),
        ('help = "none"', '"none"'),
        ('hlep = "off"', 'unknown setting "hlep"'),
        ('c = "c99"', r"written \[c\]"),
        ("[c]\nflags = [1]", "list of strings"),
        ('[c]\ninclude = ["a\\u0000b"]', "not a folder's name"),
        ("help = off", "line 1"),
        (b'help = "\xe9"', "utf-8"),
        ("x = " + "[" * 5000, "nested"),
        ("#" * 200_000, "too large"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_named_with_its_cause(folder, content, words):
    with pytest.raises(UnstuckError, match=rf"unstuck\.toml: .*{words}"):
        course(folder, content)


def test_a_command_line_gives_only_its_harmless_flags():
    assert course_of_command("gcc -Wall -ansi -fplugin=x.so -o x x.c").c_flags == ("-Wall", "-ansi")


def test_the_lower_help_level_wins():
    assert [lower_help("fix", "hint"), lower_help("off", "hint")] == ["hint", "off"]
