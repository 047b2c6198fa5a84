"""Running programs: `unstuck run`, the editor's Run command, and runs that the editor notices."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.editor.client import RequestFailed
from tests.editor.programs import GOOD_C, MISSPELT_C
from unstuck.lsp.buffers import Buffer
from unstuck.lsp.command_lines import file_run_by
from unstuck.running.c import linked_sources
from unstuck.source.document import Document

RUN = [sys.executable, "-m", "unstuck", "run"]
CRASH_C = "int main(void) {\n    int *p = 0;\n    *p = 1;\n    return 0;\n}\n"
LOOP_C = '#include <stdio.h>\nint main(void) {\n    puts("go"); fflush(stdout);\n    while (1) {}\n}\n'
LOOP_JAVA = (
    'class Loop {\n  public static void main(String[] a) {\n    System.out.println("go");\n    while (true) {}\n}}\n'
)


def busy(running):
    """Whether the program has run for long enough that stopping it is more than a change of mind."""
    return any(child.cpu_times().user > 2.1 for child in psutil.Process(running.pid).children())


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))


def test_a_c_program_gets_its_input_arguments_and_siblings_and_leaves_no_litter(tmp_path):
    main = "#include <stdio.h>\nint twice(int);\n"
    main += 'int main(int c, char **v) { scanf("%d", &c); printf("%s %d", v[1], twice(c)); }'
    files = {"-my lab.c": main, "twice.c": "int twice(int n) { return 2 * n; }", "other.c": MISSPELT_C}
    done = subprocess.run([*RUN, write(tmp_path, files), "--", "-x"], input=b"21\n", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"-x 42", b"")
    assert {path.name for path in tmp_path.iterdir()} == set(files)


def test_only_the_siblings_that_are_needed_are_linked(tmp_path):
    files = {
        "main.c": '#include "pasted.c"\nextern int n; int f(void);\nint main(void) { int size = 0; return f() + p(); }',
        "f.c": "int g(void); int f(void) { return g(); }",
        "g.c": "int g(void) { return 0; }",
        "n.c": "int n = 1;",
        "pasted.c": "int p(void) { return 0; }",
        "size.c": "int size(void) { return 0; } static int f(void) { return 0; }",
        "another.c": "int f(void) { return 1; } int main(void) { return f(); }",
    }
    path = write(tmp_path, files)
    linked = linked_sources(Document(files["main.c"], "c", path), path)
    assert {source.name for source in linked} == {"main.c", "f.c", "g.c", "n.c"}


def test_a_project_with_an_include_folder_and_a_given_object_file(tmp_path):
    files = {
        "src/main.c": '#include "one.h"\n#include "given.h"\nint main(void) { return one() + given() != 3; }',
        "src/one.c": '#include "one.h"\nint one(void) { return 1; }',
        "src/backup.c": "int one(void) { return 0; }",
        "include/one.h": "int one(void);",
        "include/given.h": "int given(void);",
        "Makefile": "",
    }
    path = write(tmp_path, files)
    build = ["gcc", "-c", "-x", "c", "-", "-o", tmp_path / "include/given.o"]
    subprocess.run(build, input=b"int given(void) { return 2; }", check=True)
    assert subprocess.run([*RUN, path]).returncode == 0


def test_a_java_exception_is_explained_with_its_line_in_a_sibling(tmp_path):
    files = {
        "src/shop/Main.java": "\ufeffpackage shop;\nclass Main { public static void main(String[] a) { Till.sum(); } }",
        "src/shop/Till.java": "package shop;\nclass Till {\n  static int sum() { return new int[]{1}[1]; }\n}",
    }
    done = subprocess.run([*RUN, write(tmp_path, files)], capture_output=True, text=True)
    assert done.returncode == 1
    assert "ArrayIndexOutOfBoundsException" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("Till.java:3: ")


@pytest.mark.parametrize(("text", "words"), [(MISSPELT_C, "`totl`"), ("int f(void) { return 1; }", "`main`")])
def test_a_program_that_does_not_build_is_explained(tmp_path, text, words):
    done = subprocess.run([*RUN, write(tmp_path, {"a.c": text})], capture_output=True, text=True)
    assert done.returncode == 1
    assert words in done.stderr and "was not run" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize(("name", "text"), [("loop.c", LOOP_C), ("Loop.java", LOOP_JAVA)])
def test_ctrl_c_shows_where_an_endless_loop_was(tmp_path, name, text):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*RUN, write(tmp_path, {name: text})], **pipes) as running:
        assert running.stdout.readline() == "go\n"
        while not busy(running):
            time.sleep(0.1)
        running.send_signal(signal.SIGINT)
        verdict = running.communicate(timeout=30)[1].splitlines()[-1]
    assert verdict.startswith(f"{name}:4: ") and "loop" in verdict


def test_the_editors_run_reports_and_records_a_crash(client, tmp_path):
    (tmp_path / "typer.py").write_text("raise SystemExit('a module from the folder was imported')")
    uri = client.open(tmp_path / "a.c", CRASH_C)
    client.diagnostics(uri)
    plan = client.execute("unstuck.run.plan", uri=uri)
    subprocess.run(plan["command"], cwd=tmp_path, check=True, capture_output=True)
    verdict = client.execute("unstuck.run.ended", id=plan["id"])
    assert (verdict["uri"], verdict["line"]) == (uri, 2)
    assert "null pointer" in client.execute("unstuck.history.versions", uri=uri)[0]["label"]
    assert not Path(plan["command"][plan["command"].index("--exchange") + 1]).exists()


def test_an_untitled_buffer_must_be_saved_first(client):
    with pytest.raises(RequestFailed, match="Save"):
        client.execute("unstuck.run.plan", uri=client.open("untitled:1", GOOD_C, "c"))


def test_a_run_in_the_terminal_counts_once(client, tmp_path):
    uri = client.open(tmp_path / "a.c", CRASH_C)
    client.diagnostics(uri)
    seen = {"uri": uri, "cwd": tmp_path.as_uri()}
    assert client.execute("unstuck.run.noticed", **seen, command="ls -l") is None
    run = client.execute("unstuck.run.noticed", **seen, command="./a.out")
    assert client.execute("unstuck.run.noticed", uri=uri) is None
    assert client.execute("unstuck.run.ended", id=run["id"], code=139, output="")["explanation"]
    assert "segmentation fault" in client.execute("unstuck.history.versions", uri=uri)[0]["label"]
    client.change(uri, GOOD_C)
    assert client.execute("unstuck.run.noticed", **seen, command="./a.out") is None


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("./a.out < in.txt", "active.c"),
        ("./sum 1 2", "sum.c"),
        ("gcc -Wall sum.c -o x && ./x", "sum.c"),
        ('cd "LAB/" && gcc sum.c -o sum && "LAB/"sum', "sum.c"),
        ("gcc sum.c -o sum ; if ($?) { .\\sum.exe }", "sum.c"),
        ("echo 3 | valgrind -q ./sum", "sum.c"),
        ('"${fileDirname}/${fileBasenameNoExtension}"', "active.c"),
        ("make run", "active.c"),
        ("javac *.java && java -cp . shop.Main", "Main.java"),
        ("& 'C:\\Program Files\\jdk\\bin\\java.exe' Main.java", "Main.java"),
        ("/usr/bin/gcc sum.c", None),
        ("cat ./sum", None),
        ("./submit.sh", None),
        ("java -version", None),
        ("java Other", None),
        ("", None),
    ],
)
def test_which_file_a_command_runs(tmp_path, line, name):
    names = {"active.c": "c", "sum.c": "c", "Main.java": "java"}
    buffers = [Buffer(one, tmp_path / one, language, 1, "", "utf-16") for one, language in names.items()]
    found = file_run_by(line.replace("LAB", str(tmp_path)), tmp_path, buffers, buffers[0])
    assert (found and found.uri) == name
