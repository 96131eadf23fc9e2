// The least that a contest cat can do.
#include <stdio.h>

int main(void) {
    long long distance2;
    do {
        puts("0");
        fflush(stdout);
    } while (scanf("%lld", &distance2) == 1 && distance2 != 0);
}
