"""What the first release stored, written out here. Every later release must read it the same way."""

import json
import zlib

from tests.history.logs import read
from unstuck.history import codec
from unstuck.history.snapshot import Message, Repair, Snapshot
from unstuck.source.text import Edit

SNAPSHOT = Snapshot(
    *("b2", "me", "sum", "sum.c", "-x", "pause", 1768903200.5, 4.5, "a1", "c", False),
    errors=(Message("expected ';'", 0, 2, "semicolon", explanation="Add one.", follows=True),),
    fix="shown",
    repair=Repair("Add it", (Edit(2, 2, ";"),)),
)
STORED = """{"id": "b2", "problem": "sum", "file": "sum.c", "code": "-x", "reason": "pause", "time": 1768903200.5,
"active": 4.5, "parent": "a1", "language": "c", "compiled": false, "run_detail": "", "fix": "shown",
"errors": [{"text": "expected ';'", "line": 0, "column": 2, "kind": "semicolon", "source": "", "file": "",
"explanation": "Add one.", "follows": true}], "repair": {"title": "Add it", "edits": [[2, 2, ";"]]}}"""
EXPORTED = (
    "EventID,SubjectID,ProblemID,CodeStateID,CodeStateSection,ServerTimestamp,EventType,ParentEventID,CompileResult,"
    "CompileMessageData,SourceLocation,X-Reason,X-Parent,X-Language,X-ActiveSeconds,X-Fix,X-Repair,X-MessageKind,"
    "X-Explanation,X-Follows\n"
    'b2,me,sum,c1,sum.c,2026-01-20T10:00:00.500,File.Edit,,,,,pause,a1,c,4.5,shown,"[""Add it"", [2, 2, "";""]]",,,\n'
    "b2.compile,me,sum,c1,sum.c,2026-01-20T10:00:00.500,Compile,b2,Error,,,,,,,,,,,\n"
    "b2.error1,me,sum,c1,sum.c,2026-01-20T10:00:00.500,Compile.Error,b2.compile,,expected ';',Text:1:3,,,,,,,"
    "semicolon,Add one.,yes\n"
)


def test_a_stored_snapshot():
    assert codec.decode(codec.unpack(zlib.compress(STORED.encode())), "me") == SNAPSHOT
    assert codec.encode(SNAPSHOT).items() >= json.loads(STORED).items()  # and older servers can read ours


def test_an_export(tmp_path):
    files = {"DatasetMetadata.csv": "Property,Value\nX-UnstuckExport,1\n"}
    files["CodeStates/CodeStates.csv"] = "CodeStateID,Code\nc1,'-x\n"
    assert read(tmp_path, EXPORTED, **files) == [SNAPSHOT]
