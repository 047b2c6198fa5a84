"""`#include` lines that are missing or mistyped."""

import re
from collections.abc import Iterator

from unstuck.repair.candidate import Candidate
from unstuck.repair.common.spelling import nearest
from unstuck.repair.site import Site
from unstuck.source.document import Document
from unstuck.source.text import Edit

_HEADERS = {
    "stdio": "printf scanf puts putchar getchar fgets fputs fprintf fscanf sprintf snprintf sscanf fopen fclose fflush "
    "fgetc fputc getc putc feof fread fwrite perror FILE EOF NULL stdin stdout stderr",
    "stdlib": "malloc calloc realloc free exit abs labs atoi atof atol rand srand qsort strtol strtod system size_t "
    "EXIT_SUCCESS EXIT_FAILURE RAND_MAX",
    "string": "strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr strstr strtok strdup memset memcpy memcmp",
    "math": "sqrt pow fabs floor ceil round sin cos tan asin acos atan atan2 exp log log10 log2 fmod fmax fmin hypot M_PI",
    "ctype": "isalpha isdigit isalnum isspace isupper islower ispunct toupper tolower",
    "stdbool": "bool true false",
    "limits": "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN CHAR_MAX CHAR_MIN SHRT_MAX SHRT_MIN",
    "float": "FLT_MAX FLT_MIN FLT_DIG FLT_EPSILON DBL_MAX DBL_MIN DBL_DIG DBL_EPSILON",
    "stdint": "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
    "time": "time clock time_t clock_t CLOCKS_PER_SEC",
    "assert": "assert",
}
LIBRARY = {name: header for header, names in _HEADERS.items() for name in names.split()}


def add_include(document: Document, header: str) -> Edit:
    """Below the first run of includes, or at the top."""
    found = re.search(r"(?:^[ \t]*#[ \t]*include.*\n)+", document.text, re.M)
    tight = "#include<" in document.text
    at = found.end() if found else 0
    return Edit(at, at, f"#include{'' if tight else ' '}<{header}.h>{document.lines.newline}")


def missing(site: Site) -> Iterator[Candidate]:
    if site.says("undeclared|implicit|unknown type|incomplete"):
        for name in site.quoted[:1]:
            if (header := LIBRARY.get(name)) and f"<{header}.h>" not in site.document.text:
                called = site.text(site.at + 1) == "(" or not name.islower() or header in ("stdbool", "stdint")
                title = f"Include `<{header}.h>` for `{name}`"
                yield Candidate((add_include(site.document, header),), "include", 0.95 if called else 0.02, title)


def malformed(site: Site) -> Iterator[Candidate]:
    for row in {site.row(site.at), site.row(site.nearby.start)}:
        start, line = site.document.lines.starts[row], site.document.lines.text_of(row)
        if found := re.fullmatch(r"\s*(#?\s*(\w+)\s*[<(\"]*\s*(\w+)[.,]?\s*h?\s*[>)\"]*\s*;?)\s*(?://.*)?", line):
            headers = [(1.0, found[3])] if found[3] in _HEADERS else nearest(found[3].lower(), _HEADERS)
            headers = headers or ([(0.7, "stdio")] if found[3] == "studio" else [])
            if found[2] == "include" or nearest(found[2], ["include"]):
                for prior, header in headers:
                    text = f"#include{' ' * (' ' in found[1] or '<' not in line)}<{header}.h>"
                    edit = Edit(start + found.start(1), start + found.end(1), text)
                    yield Candidate((edit,), "include-line", 0.95 * prior, f"Write this as `{text}`")
    # A macro's slip shows up where it is used.
    used = {site.text(index) for index in site.line}
    for found in re.finditer(r"^[ \t]*#[ \t]*define[ \t]+(\w+)([ \t]*=[ \t]*)?[^;\r\n]*(;)?", site.document.text, re.M):
        edits = [Edit(*found.span(part), " " * (part == 2)) for part in (2, 3) if found[part]]
        if edits and found[1] in used:
            signs = " and ".join(f"`{found[part].strip()}`" for part in (2, 3) if found[part])
            yield Candidate(tuple(edits), "define", 0.9, f"Remove {signs} from `#define {found[1]}`")
