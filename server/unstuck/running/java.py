"""Building and starting Java programs, from the same sources and jars that their diagnostics see."""

import os
import re
import subprocess
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path, PureWindowsPath

from unstuck.compilers import java_project
from unstuck.compilers.javac import JavaCompiler
from unstuck.running.program import BuildFailed, Program, run_tool
from unstuck.source.document import Document

_TYPES = ("class_declaration", "enum_declaration", "interface_declaration", "record_declaration")
_TAKES_A_VALUE = ("-cp", "-classpath", "--class-path", "-p", "--module-path", "--source", "--add-modules")


class JavaLauncher:
    def __init__(self, compiler: str | None, scratch: Path) -> None:
        self._compiler, self._scratch = JavaCompiler(compiler), scratch

    def build(self, document: Document, path: Path) -> Program:
        classes, flags = self._scratch / "classes", document.course.java_flags
        classes.mkdir()
        # Copies, because javac refuses the byte-order mark that some editors write.
        copies = {}
        for number, (source, text) in enumerate({path: document.text, **java_project.needed_sources(document)}.items()):
            copy = self._scratch / str(number) / source.name
            copy.parent.mkdir()
            copy.write_bytes(text.encode(errors="replace"))
            copies[str(copy)] = str(source)
        class_path = os.pathsep.join(map(str, [classes, *java_project.jars(document)]))
        options = [
            "-J-XX:TieredStopAtLevel=1",
            "-g",
            "-proc:none",
            "-encoding",
            "UTF-8",
            "-processorpath",
            str(classes),
        ]
        try:
            run_tool([self._compiler.program, *options, *flags, "-cp", class_path, "-d", str(classes), *copies])
        except BuildFailed as failure:
            named = re.sub("|".join(map(re.escape, copies)), lambda found: copies[found[0]], str(failure))
            raise BuildFailed(named) from failure
        root = java_project.source_root(document) or path.parent
        preview = [flag for flag in flags if flag == "--enable-preview"]
        command = [self._compiler.java, *preview, "-cp", class_path, _main_class(document, path)]
        return Program(command, root.parent if root.name == "src" else root)

    def locate(self, process: "subprocess.Popen[bytes]") -> str:
        try:
            return run_tool([str(Path(self._compiler.java).with_stem("jcmd")), str(process.pid), "Thread.print"])
        except BuildFailed:
            return ""

    def report(self) -> str:
        return ""

    @staticmethod
    def started_by(words: Sequence[str]) -> str | None:
        if PureWindowsPath(words[0]).stem.lower() != "java":
            return None
        for before, word in pairwise(words):
            if not word.startswith(("-", "@")) and before not in _TAKES_A_VALUE:
                return "" if before == "-jar" else re.split(r"[./\\]", word.removesuffix(".java"))[-1]
        return None


def _main_class(document: Document, path: Path) -> str:
    syntax = document.syntax
    package = next((syntax.text(node.named_children[-1]) + "." for node in syntax.walk("package_declaration")), "")
    found = []
    for method in syntax.walk("method_declaration"):
        if syntax.text(method.child_by_field_name("name")) == "main":
            names, owner = [], syntax.enclosing(method, *_TYPES)
            while owner:
                names.append(syntax.text(owner.child_by_field_name("name")))
                owner = syntax.enclosing(owner.parent, *_TYPES)
            found.append("$".join(reversed(names)) or path.stem)
    if not found:
        raise BuildFailed(f"{path.name} has no `main` method. Run the file that has it.")
    return package + (path.stem if path.stem in found else found[0])
