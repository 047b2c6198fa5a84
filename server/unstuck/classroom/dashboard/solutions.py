"""Model-written ways to solve the demo's exercise. Each line begins with the step at which it is typed."""

_HEAD = """\
 0 #include <stdio.h>
 0
 0 /* Read marks until -1, then print the highest and the average. */
"""
_MAIN = " 0 int main(void) {\n"
_TAIL = """\
 0     return 0;
 0 }
"""
_REPORT = """\
10     if ($count == 0) {
11         printf("No marks\\n");
12         return 1;
10     }
13     printf("Highest: %d\\n", $highest);
14     printf("Average: %.1f\\n", (double) $sum / $count);
"""

STARTER = "".join(f"{line[3:]}\n" for line in (_HEAD + _MAIN + _TAIL).splitlines())

_WHILE = """\
 1     int $mark;
 2     int $sum = 0, $count = 0;
 7     int $highest = 0;
 3     while (scanf("%d", &$mark) == 1) {
 4         if ($mark == -1) break;
 5         $sum += $mark;
 6         $count++;
 8         if ($mark > $highest) {
 9             $highest = $mark;
 8         }
 3     }
"""
_DO = """\
 1     int $mark = -1, $sum = 0, $count = 0, $highest = 0;
 2     do {
 3         printf("Enter a mark: ");
 4         scanf("%d", &$mark);
 5         if ($mark != -1) {
 6             $sum += $mark;
 7             $count++;
 8             if ($mark > $highest) $highest = $mark;
 5         }
 2     } while ($mark != -1);
 9     printf("\\n");
"""
_ARRAY = """\
 1     int marks[100];
 2     int $count = 0;
 3     while (scanf("%d", &marks[$count]) == 1 && marks[$count] != -1) {
 4         $count++;
 3     }
 5     int $sum = 0;
 8     int $highest = marks[0];
 6     for (int i = 0; i < $count; i++) {
 7         $sum += marks[i];
 9         if (marks[i] > $highest) $highest = marks[i];
 6     }
"""
SOLUTIONS = [_HEAD + _MAIN + body + _REPORT + _TAIL for body in (_WHILE, _DO, _ARRAY)]

_RECURSION = """\
 1 struct summary { long total; int seen; int top; };
 2 struct summary gather(struct summary so_far) {
 3     int next;
 4     if (fscanf(stdin, "%d", &next) != 1 || next < 0) return so_far;
 5     so_far.total = so_far.total + next;
 6     so_far.seen = so_far.seen + 1;
 7     so_far.top = next > so_far.top ? next : so_far.top;
 8     so_far = gather(so_far);
 2     return so_far;
 2 }
 0 int main(void) {
 9     struct summary all = gather((struct summary) {0, 0, 0});
10     fprintf(stdout, "%d %f\\n", all.top, all.seen ? 1.0 * all.total / all.seen : 0.0);
"""
ODD_ONE_OUT = _HEAD + _RECURSION + _TAIL
