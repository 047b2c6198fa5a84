#include <stdio.h>

int main(void) {
    int marks[] = {72, 85, 64, 91};
    int total = 0;

    for (i = 0; i < 4; i++) {
        total += marks[i];
    }

    printf("The average is %d\n", totl / 4)
    return 0;
}
