import pytest

from unstuck.errors import UnstuckError
from unstuck.training.corpus import Case, Program, read_cases, read_programs, write_cases

CASES = [
    Case("1", "c", "main.c", "int a；\r\n\u2028", "int a;\r\n", "lab1", "simulated"),
    Case("2", "java", "A.java", "class A {"),
]


@pytest.mark.parametrize("name", ["cases.jsonl", "cases.jsonl.gz", "CASES.JSONL.GZ"])
def test_cases_come_back_as_written(tmp_path, name):
    write_cases(tmp_path / name, CASES)
    assert read_cases(tmp_path / name) == CASES


def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path):
    path = tmp_path / "programs.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"id": 7, "code": "int a;", "extra": []}\r\n\r\n')
    assert read_programs(path) == [Program("7", None, "int a;", "main.c")]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.jsonl", b'\n{"id": "1"', "line 2: not JSON"),
        ("a.jsonl", b"[1]", "one JSON object"),
        ("a.jsonl", b'{"id": "1", "code": ""}', 'no "language"'),
        ("a.jsonl", b'{"id": "1", "language": 3}', '"language" must be text'),
        ("a.jsonl", b"\xff\xfe{", "not UTF-8"),
        ("a.jsonl", b"x" * 5_000_000, "at most"),
        ("a.jsonl.gz", b"{}", "Not a gzipped file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named_with_their_cause(tmp_path, name, content, complaint):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnstuckError, match=complaint):
        read_cases(tmp_path / name)


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    def interrupted():
        yield CASES[1]
        raise KeyboardInterrupt

    path = tmp_path / "cases.jsonl.gz"
    write_cases(path, CASES)
    with pytest.raises(KeyboardInterrupt):
        write_cases(path, interrupted())
    assert read_cases(path) == CASES
    assert list(tmp_path.iterdir()) == [path]
