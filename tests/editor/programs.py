"""Small programs that the editor tests share."""

GOOD_C = '#include <stdio.h>\n\nint main(void) {\n    int total = 3;\n    printf("%d\\n", total);\n    return 0;\n}\n'
MISSPELT_C = GOOD_C.replace(", total)", ", totl)")
TWO_ERRORS_C = MISSPELT_C.replace("return 0;", "return 0")
SLIP_C = GOOD_C.replace("    printf", "    if (total = 3) printf")
GOOD_JAVA = (
    "public class Main {\n    public static void main(String[] args) {\n        int total = 3;\n"
    "        System.out.println(total);\n    }\n}\n"
)
MISSPELT_JAVA = GOOD_JAVA.replace("(total)", "(totl)")
