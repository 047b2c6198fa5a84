import pytest

from unstuck.history.pseudonymise import Pseudonymiser
from unstuck.history.snapshot import Message, Snapshot


def hide(name="Max Long", **fields):
    return Pseudonymiser(name, "s1").hide(Snapshot("1", "real", **{"problem": "p", **fields}))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("// by me, 2041\r\nint x;", "//            \r\nint x;"),
        ("/* A\n * B */ x", "/*  \n     */ x"),
        ("x; /* still typ", "x; /*          "),
        ('puts("http://a"); // c', 'puts("http://a"); //  '),
        ('c = \'"\'; // "c"', "c = '\"'; //    "),
        ("c = 'ab; // it's me", "c = 'ab; //        "),
        ('puts("open); // me', 'puts("open); //   '),
        (" * @author Bo\n */", " * @author   \n */"),
        ("Name: Bo Li\nname: for (;;) {}", "Name:      \nname: for (;;) {}"),
        ('puts("I am Max, the maximum");', 'puts("I am xxx, the maximum");'),
        ("class MaxLong { Long n, max; }", "class xxxxxxx { Long n, max; }"),
    ],
)
def test_comments_and_names_go_and_nothing_moves(before, after):
    assert hide(code=before).code == after


def test_the_name_leaves_paths_and_messages_too():
    hidden = hide(problem="long_max/A.java", file="long_max/A.java", errors=(Message("class MaxLong is public"),))
    assert (hidden.student, hidden.file, hidden.problem) == ("s1", "xxxx_xxx/A.java", "xxxx_xxx/A.java")
    assert hidden.errors[0].text == "class xxxxxxx is public"


@pytest.mark.parametrize(("name", "after"), [("王伟", 'puts("我是xx");'), ("(.*) 42", 'puts("我是王伟");')])
def test_any_name_is_plain_text(name, after):
    assert hide(name, code='puts("我是王伟");').code == after


def test_a_name_is_found_without_its_accents():
    assert hide("José Núñez", code='puts("Jose"); int joseNunez;').code == 'puts("xxxx"); int xxxxxxxxx;'


@pytest.mark.parametrize(
    ("before", "after"),
    [("lovelace_1.c", "xxxxxxxx_1.c"), ("ADA/sum.c", "xxx/sum.c"), ("adapter.c", "adapter.c")],
)
def test_one_word_of_a_name_leaves_a_path_in_any_case(before, after):
    hidden = hide("Ada Lovelace", problem=before, file=before)
    assert (hidden.problem, hidden.file) == (after, after)


def test_a_class_is_renamed_with_its_file():
    hidden = hide("Ada Lovelace", file="LovelaceLab.java", code="public class LovelaceLab {}")
    assert (hidden.file, hidden.code) == ("xxxxxxxxLab.java", "public class xxxxxxxxLab {}")
