"""The snippet in docs/students.md, in a real Neovim."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.editor.programs import GOOD_C, TWO_ERRORS_C
from tests.editor.tools import ROOT, tool

STUDENT = """
local function await(what, done) assert(vim.wait(60000, done, 20), "never happened: " .. what) end
local function errors(count) await(count .. " errors", function() return #vim.diagnostic.get(0) == count end) end
local function said(words)
  await(words, function() return vim.fn.execute("messages"):find(words, 1, true) ~= nil end)
end
local function choose(items, options, chosen)
  print(options.prompt)
  chosen(items[1], 1)
end
vim.ui.select = choose
vim.fn.inputlist = function(lines) print(lines[1]) return 1 end

vim.cmd.edit("lab.c")
errors(2)
vim.cmd("UnstuckJoin " .. vim.env.LINK .. " Ada Lovelace")
said("You are in CS1")

vim.api.nvim_win_set_cursor(0, { 5, 0 })
vim.lsp.buf.code_action()
errors(1)
vim.cmd("UnstuckFixAll")
errors(0)

vim.cmd("UnstuckRun")
await("the program's output", function() return vim.fn.getline(1) == "3" end)
await("the end of the run", function() return vim.fn.jobwait({ vim.bo.channel }, 0)[1] ~= -1 end)
vim.cmd("UnstuckRecorded")
said("This machine holds")
vim.cmd("qall!")
"""


def test_fixing_running_and_joining(tmp_path, lab):
    (snippet,) = re.findall(r"```lua\n(.*?)```", (ROOT / "docs" / "students.md").read_text(encoding="utf-8"), re.S)
    (tmp_path / "init.lua").write_text(snippet)
    (tmp_path / "student.lua").write_text(STUDENT)
    course = tmp_path / "course"
    course.mkdir()
    (course / "lab.c").write_text(TWO_ERRORS_C)
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "LINK": lab.link}
    env |= {f"XDG_{kind}_HOME": str(tmp_path / "nvim") for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    command = [tool("nvim"), "--headless", "-u", tmp_path / "init.lua", "-S", tmp_path / "student.lua", "-c", "cquit"]
    done = subprocess.run(command, cwd=course, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (course / "lab.c").read_text() == GOOD_C
    assert lab.students() == [("Ada Lovelace", "")]
    assert lab.await_snapshot(lambda snapshot: snapshot.run == "success").code == GOOD_C
