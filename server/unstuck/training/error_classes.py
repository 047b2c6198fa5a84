"""The repair paper's seven classes of compile error (its Table 2), from the words of gcc, clang or javac."""

import re

ERROR_CLASSES = {
    "E1": "Undefined name",
    "E2": "Missing delimiter",
    "E3": "Missing name or symbol",
    "E4": "Misused expression",
    "E5": "Illegal character",
    "E6": "Misused type",
    "E7": "Other",
}

_DELIMITER = r"'[;,:(){}\[\]]'"

# The first row that matches wins. Each row lists gcc's words, then clang's, then javac's.
_PATTERNS = (
    (
        "E5",
        r"^stray |is not valid (?:at the start of|in) an identifier|invalid suffix \S*[^\x00-\x7f]"
        # From version 10, gcc reads full-width punctuation as part of a name.
        r"|\\u0000(?:ff[0-5]|30[0-3])|[\uff00-\uff5f\u3000-\u303f]",
        r"non-ascii characters|unexpected character|^character <u\+|treating unicode character",
        r"^illegal character|^unmappable character",
    ),
    (
        "E1",
        r"undeclared|^implicit declaration of function|^undefined reference to|^unknown type name"
        r"|has no member named|^label .* used but not defined",
        r"^no member named|^implicitly declaring library function",
        r"^cannot find symbol|^package \S+ does not exist",
    ),
    (
        "E2",
        rf"^expected {_DELIMITER}(?:(?:,| or|, or) {_DELIMITER})*(?:$| (?!or ))|^missing terminating|^unterminated"
        r"|^expected (?:declaration or statement|declaration specifiers|'.*') at end of input",
        r"^extraneous (?:closing brace|'\)')|^function definition is not allowed here",
        rf"^{_DELIMITER}(?:(?:,| or|, or) {_DELIMITER})* expected|^reached end of file|^unclosed",
    ),
    (
        "E4",
        r"^lvalue required|^expected (?:expression|statement)|^(?:assignment|increment|decrement) of read-only"
        r"|^assignment to expression with array type|^called object|^invalid use of void expression",
        r"is not assignable|^cannot take the address of an rvalue|^cannot assign to",
        r"^illegal start of expression|^not a statement|^unexpected type|^cannot assign a value to",
    ),
    (
        "E3",
        r"^expected ",
        r"^type specifier missing|requires? a type specifier",
        r"^.* expected(?:$|\n)|^illegal start of",
    ),
    (
        "E6",
        r"^invalid (?:operands|type argument|initializer)|^wrong type argument|incompatible|^conflicting types"
        r"|^subscripted value|^array subscript|non-integer type|without a cast|^void value not ignored"
        r"|not an integer|^request for member|incomplete (?:element )?type|^format .* expects|declared void"
        r"|^two or more data types|^comparison (?:between|of) (?:pointer|integer)|^storage size|data type",
        r"^invalid argument type|^indirection requires|^format specifies|^member reference|of integer type"
        r"|^cannot combine with previous",
        r"^bad operand type|^incomparable types|cannot be dereferenced|^array required|cannot be converted to"
        r"|^no suitable (?:method|constructor)|type not allowed here|^for-each not applicable",
    ),
)
_CLASSES = [(name, re.compile("|".join(wordings))) for name, *wordings in _PATTERNS]
_PREFIX = re.compile(r"^(?:\S+:\d+(?::\d+)?: )?(?:(?:fatal )?error: |warning: )?")
_QUOTES = str.maketrans("‘’`", "'''")
_LONGEST_WORDING = 400


def error_class(message: str) -> str:
    """The class, E1 to E7, of one message, with or without the "file:line: error:" before it."""
    words = _PREFIX.sub("", message.strip()[:_LONGEST_WORDING].lower().translate(_QUOTES))
    words = words.partition("\n")[0].rstrip()
    return next((name for name, pattern in _CLASSES if pattern.search(words)), "E7")
