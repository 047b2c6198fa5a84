"""Small logs written out as text."""

import zipfile

from unstuck.history.progsnap.reader import read_log

STATES = 'CodeStateID,Code\na,"int main() {\n  return 0\n}"\nb,"int main() {\n  return 0;\n}"\n'
MAIN = """\
EventID,Order,SubjectID,ProblemID,ToolInstances,CodeStateID,CodeStateSection,ServerTimestamp,EventType,CompileResult,Score,ParentEventID,SourceLocation,CompileMessageData
1,1,s1,p,gcc,a,main.c,2026-01-20T10:00:00,Compile,Error,,,,
2,2,s1,p,gcc,a,main.c,2026-01-20T10:00:00,Compile.Error,,,1,Text:2:11,expected ';'
3,3,s1,p,gcc,b,main.c,2026-01-20T13:05:00,Compile,Success,,,,
4,4,s1,p,gcc,b,main.c,2026-01-20T13:05:00,Submit,,0.5,,,
"""
FILES = {"MainTable.csv": MAIN, "CodeStates/CodeStates.csv": STATES}


def as_zip(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def as_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(tmp_path, main=MAIN, **files):
    return read_log(as_zip(tmp_path / "log.zip", {**FILES, "MainTable.csv": main, **files})).snapshots
