"""A file as tokens and brackets. Unlike a syntax tree, this view does not guess where broken code was meant to go."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from functools import cached_property, lru_cache

from unstuck.analysis.conditionals import branches
from unstuck.source.brackets import Brackets
from unstuck.source.document import Document
from unstuck.source.editing import Editor
from unstuck.source.grammars import grammar_of
from unstuck.source.scopes import Declaration, declarations

CONTROL = frozenset(("if", "while", "for", "switch"))
PRIMITIVES = frozenset(("int", "long", "short", "char", "float", "double", "void", "unsigned", "boolean", "byte"))
COMPARISONS = frozenset(("==", "!=", "<", ">", "<=", ">="))
OPERATORS = COMPARISONS | {"+", "-", "*", "/", "%", "&&", "||", "&", "|", "^", "<<", ">>"}
ASSIGNMENTS = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="))
_VALUE_WORDS = frozenset(("true", "false", "null", "this"))
_BOUNDARIES = frozenset((";", "{", "}", ",", "(", "[", "return", "else", "do", "case", "?", ":", "")) | ASSIGNMENTS
_LONGEST_QUOTE = 48
_REACH = 80


class Code:
    """Tokens outside directives and `#if 0`, addressed by index. An index off either end reads as an empty token."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.grammar = grammar_of(document.language)
        self.branches = branches(document)
        self.tokens = [token for token in document.tokens if token.kind != "directive"]
        for start, end, dead in self.branches:
            if dead:
                self.tokens = [token for token in self.tokens if not start <= token.start < end]
        self.texts = [token.text for token in self.tokens]
        self._ends = [token.end for token in self.tokens]
        self._lines = [bisect_right(document.lines.starts, token.start) for token in self.tokens]
        brackets = Brackets(self.tokens, self._lines)
        self.partner, self.unopened, self._parents = brackets.partner, brackets.unopened, brackets.parents
        self.edit = Editor(document, self.tokens)

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: int) -> str:
        return self.texts[index] if 0 <= index < len(self.texts) else ""

    def kind(self, index: int) -> str:
        return self.tokens[index].kind if 0 <= index < len(self.texts) else ""

    def start(self, index: int) -> int:
        return self.tokens[max(index, 0)].start if max(index, 0) < len(self.texts) else len(self.document.text)

    def end(self, index: int) -> int:
        return self.tokens[min(index, len(self.texts) - 1)].end if index >= 0 and self.texts else 0

    def index(self, offset: int) -> int:
        """The token at this offset, or else the next one."""
        return bisect_right(self._ends, offset)

    def line(self, index: int) -> int:
        """Counted from 1, as students see it."""
        return self._lines[max(index, 0)] if max(index, 0) < len(self._lines) else len(self.document.lines)

    def on_line(self, line: int) -> range:
        start, end = self.document.lines.span(line - 1)
        return range(self.index(start), bisect_left(self.tokens, end, key=lambda token: token.start))

    def line_around(self, index: int) -> range:
        """The tokens on this token's line; of a very long line, those nearest to it."""
        index = min(index, len(self) - 1)
        line = self.on_line(self.line(index))
        return range(max(line.start, index - _REACH), min(line.stop, index + _REACH))

    def starts_line(self, index: int) -> bool:
        return index <= 0 or index >= len(self) or self.line(index - 1) < self.line(index)

    def indent(self, index: int) -> int:
        lines = self.document.lines
        start = lines.starts[self.line(index) - 1]
        margin = lines.text[start : min(start + 200, self.start(index))].expandtabs(4)
        return len(margin) - len(margin.lstrip(" "))

    def touches(self, index: int) -> bool:
        """Whether no space lies between this token and the next."""
        return self.end(index) == self.start(index + 1)

    def source(self, start: int, stop: int) -> str:
        """The text of a range of tokens, exactly."""
        return self.document.text[self.start(start) : self.end(stop - 1)] if start < stop else ""

    def quote(self, first: int, last: int) -> str:
        """These tokens as written, shortened to fit in a sentence."""
        if last < first:
            return ""
        parts, length = [], 0
        for index in range(max(first, 0), min(last + 1, len(self))):
            parts.append(self[index] + ("" if self.touches(index) else " "))
            if (length := length + len(parts[-1])) > 2 * _LONGEST_QUOTE:
                break
        text = " ".join("".join(parts).replace("`", "'").split())
        return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 10].rstrip() + "..."

    def parent(self, index: int) -> int:
        """The bracket that is open at this token, or -1."""
        return self._parents[index] if 0 <= index < len(self._parents) else -1

    def ends_value(self, index: int) -> bool:
        if self[index] == ")":
            return self[self.partner.get(index, 0) - 1] not in CONTROL
        return self.is_atom(index) or self[index] in ("]", "++", "--")

    def is_atom(self, index: int) -> bool:
        return self.kind(index) in ("name", "number", "string", "char") or self[index] in _VALUE_WORDS

    def children(self, opener: int) -> list[int]:
        """The tokens directly inside a bracket; a nested group counts as its opener."""
        found, index, parents = [], opener + 1, self._parents
        closer = self.partner.get(opener)
        while index < len(parents) and parents[index] == opener and index != closer:
            found.append(index)
            index = max(self.partner.get(index, index), index) + 1
        return found

    def arguments(self, opener: int) -> list[range]:
        if opener not in self.partner or self[opener + 1] == ")":
            return []
        cuts = [opener, *(index for index in self.children(opener) if self[index] == ","), self.partner[opener]]
        return [range(cuts[n] + 1, cuts[n + 1]) for n in range(len(cuts) - 1)]

    def statement_start(self, index: int) -> int:
        """The first token after the last `;` or brace: so `if (a) b;` is one statement."""
        while self[self.parent(index)] in ("(", "["):
            index = self.parent(index)
        while index > 0 and self[index - 1] not in (";", "{"):
            opener = self.partner.get(index - 1, index - 1)
            if self[index - 1] == "}" and self[opener - 1] not in ("=", "]"):
                break
            index = min(opener, index - 1)
        return index

    def statement_before(self, index: int) -> str:
        """The simple statement that ends just before this token, without any `if (...)` in front."""
        first = self.statement_start(index - 1)
        # A line that starts with a word, below one that ends with a value, starts a statement even with no `;`.
        lines = (at for at in range(index - 1, first, -1) if self.starts_line(at) and self[at].isidentifier())
        starts = (at for at in lines if self.ends_value(at - 1) or self[at - 1] == "}")
        first = next((at for at in starts if self.parent(at) == self.parent(first)), first)
        while first < index - 1 and (self[first] in ("else", "do") or self[first] in CONTROL):
            body = self.partner.get(first + 1, first) + 1 if self[first] in CONTROL else first + 1
            if not first < body < index:
                break
            first = body
        return self.quote(first, index - 1)

    def expression_start(self, last: int) -> int:
        index = last
        while self[index] not in _BOUNDARIES and (self[index] != ")" or self.ends_value(index)):
            index = min(self.partner.get(index, index), index) - 1
        return index + 1

    def expression_end(self, first: int) -> int:
        index = first
        while self[index] not in (";", ",", ")", "]", "}", "{", ""):
            index = max(self.partner.get(index, index), index) + 1
        return index - 1

    def operand_start(self, last: int) -> int:
        """Where the name, call or element that ends at this token begins."""
        index = last
        while True:
            if self[index] in (")", "]") and index in self.partner:
                index = self.partner[index]
                if not self.ends_value(index - 1):
                    return index
                index -= 1
            elif self[index - 1] in (".", "->") and self.ends_value(index - 2):
                index -= 2
            else:
                return index

    def operand_end(self, first: int) -> int:
        index = first
        while self[index] in ("-", "&", "*", "!", "new"):
            index += 1
        index = max(self.partner.get(index, index), index)
        while True:
            if self[index + 1] in ("(", "[") and index + 1 in self.partner:
                index = self.partner[index + 1]
            elif self[index + 1] in (".", "->") and self.kind(index + 2) == "name":
                index += 2
            else:
                return index

    def in_condition(self, index: int) -> bool:
        """Whether this token is in what an `if`, `while` or `for` tests."""
        opener = self.parent(index)
        while self[opener] == "(" and self[opener - 1] not in CONTROL:
            index, opener = opener, self.parent(opener)
        if self[opener] != "(" or self[opener - 1] == "switch":
            return False
        if self[opener - 1] != "for":
            return True
        return sum(self.texts[child] == ";" for child in self.children(opener) if child < index) == 1

    def ends_do_loop(self, word: int) -> bool:
        """Whether this `while` belongs to a `do`."""
        if self[word - 1] == "}":
            return self[self.partner.get(word - 1, 0) - 1] == "do"
        if self[word - 1] != ";":
            return False
        first = self.statement_start(word - 1)
        while self[first] == "else" and self[first - 1] in (";", "}") and first > 0:
            first = self.statement_start(self.partner.get(first - 1, first - 1))
        return "do" in self.texts[first:word]

    def end_of_line(self, index: int) -> int:
        """With the next token, since a compiler that drops the rest of a line stumbles there too."""
        return self.end(self.line_around(index).stop)

    def end_of_next_block(self, index: int) -> int:
        """The end of this line, or of the block that it opens along with the word after that block."""
        last = self.line_around(index).stop - 1
        brace = last if self[last] == "{" else last + 1
        return self.end(self.partner[brace] + 1 if self[brace] == "{" and brace in self.partner else last + 1)

    def owner(self, brace: int) -> int:
        """The word that a block belongs to: `if`, `else`, `for`, or the name of a function, class or struct."""
        index = brace - 1
        while self.kind(index) == "name" and self[index - 1] in (",", "throws", "implements", "extends"):
            index -= 2
        return self.partner.get(index, index + 1) - 1 if self[index] == ")" else index

    def function(self, index: int) -> int:
        """The name of the function or method around this token, or -1."""
        while (index := self.parent(index)) >= 0:
            if self[index] == "{":
                name = self.owner(index)
                if self.kind(name) == "name" and self[name + 1] == "(" and self[name - 1] not in ("new", "record"):
                    return name
        return -1

    @cached_property
    def functions(self) -> list[int]:
        """The names of the functions and methods that are defined with a type and a body."""
        names = (self.owner(index) for index, text in enumerate(self.texts) if text == "{")
        return [
            name
            for name in names
            if self.kind(name) == "name" and self[name + 1] == "(" and name + 1 in self.partner
            if self[name - 1] not in ("new", "record", "else", "do", "return")
            if self.kind(name - 1) in ("name", "keyword") or self[name - 1] in ("*", "]", ">")
        ]

    @cached_property
    def brace_balance(self) -> int:
        """How many more `{` there are than `}`."""
        return self.uses["{"] - self.uses["}"]

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(self.texts)

    @cached_property
    def declared(self) -> dict[str, list[Declaration]]:
        """Every declaration of each name, in source order."""
        found = defaultdict(list)
        for declaration in declarations(self.document):
            found[declaration.name].append(declaration)
        return dict(found)

    def lookup(self, name: str, offset: int, *, function: bool = False) -> Declaration | None:
        """The declaration that this name means at this offset."""
        same = self.declared.get(name, [])
        later = bisect_right(same, offset, key=lambda found: found.start)
        for index in range(later - 1, later - 1 - len(same), -1):
            found = same[index]
            if found.scope[0] <= offset <= found.scope[1] and (found.kind == "function") == function:
                return found
        return None


@lru_cache(maxsize=4)
def code_of(document: Document) -> Code:
    return Code(document)
