import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from unstuck.errors import UnstuckError
from unstuck.files import replacing

posix = pytest.mark.skipif(sys.platform == "win32", reason="modes, links and named pipes")


def write(path, data, **options):
    with replacing(path, **options) as stream:
        stream.write(data)


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "report.html"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: b"old"}


def test_the_longest_name_can_be_written(tmp_path):
    write(path := tmp_path / ("n" * 255), b"new")
    assert path.read_bytes() == b"new"


def test_a_failure_names_the_file(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UnstuckError, match=r"Cannot write .*out\.csv"):
        write(tmp_path / "file" / "out.csv", b"")


@posix
@pytest.mark.parametrize(("private", "mode"), [(False, 0o640), (True, 0o600)])
def test_a_link_stays_and_so_does_the_mode_unless_the_file_is_private(tmp_path, private, mode):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch()
    real.chmod(0o640)
    link.symlink_to(real)
    write(link, b"new", private=private)
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (True, b"new", mode)


@posix
def test_nobody_else_can_read_the_draft_of_a_file_that_they_could_not_read(tmp_path):
    (path := tmp_path / "marks.csv").touch(0o600)
    with replacing(path) as stream:
        assert stat.S_IMODE(os.fstat(stream.fileno()).st_mode) == 0o600


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as reader:
        read = reader.submit(pipe.read_bytes)
        write(pipe, b"event_id,probability\n")
    assert (read.result(), pipe.is_fifo()) == (b"event_id,probability\n", True)
