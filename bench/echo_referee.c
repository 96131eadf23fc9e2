// A referee that exchanges 100,000 short lines with one bot.
#include <stdio.h>

int main(void) {
    char line[64];
    for (int turn = 0; turn < 100000; turn++) {
        fputs("tell 0 25\nask 0\n", stdout);
        fflush(stdout);
        if (!fgets(line, sizeof line, stdin) || line[1] != 'k') return 1;
    }
    puts("end 1");
}
