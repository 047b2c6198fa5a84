import random
import subprocess

from unstuck.compilers.javac import JavaCompiler
from unstuck.source.document import Document
from unstuck.training.repair.java_mistakes import MISTAKES, break_program
from unstuck.training.repair.java_seeds import seeds


def test_seeds_compile(tmp_path):
    paths = []
    for number, (name, code) in enumerate(seeds()):
        paths.append(tmp_path / f"p{number}" / name)
        paths[-1].parent.mkdir()
        paths[-1].write_text(f"package p{number}; {code}")
    assert len(paths) >= 300
    done = subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_mistake_has_a_place_in_some_seed():
    documents, rng = [Document(code, "java") for _, code in seeds()], random.Random(0)
    assert [name for name, (_, make) in MISTAKES.items() if not any(list(make(each, rng)) for each in documents)] == []


def test_mistakes_are_seeded_and_rarely_compile():
    documents = [Document(code, "java") for _, code in seeds()[::6]]
    made = [[break_program(each, random.Random(seed)) for seed, each in enumerate(documents)] for _ in range(2)]
    assert made[0] == made[1]
    compiler = JavaCompiler()
    try:
        failed = [
            any(found.severity == "error" for found in compiler.check(Document(text, "java"))) for text in made[0]
        ]
    finally:
        compiler.close()
    assert sum(failed) >= 0.9 * len(failed)
