// A contest-style guesser: row by row, skipping what is ruled out. It plays just as
// builtin:eliminator does.
//
//   clang --target=wasm32-wasi -O2 -s -Wl,--stack-first,-z,stack-size=1048576 guesser.c -o guesser.wasm
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char ruled_out[100] = {0};
    for (int guess = 0; guess < 100; guess++) {
        if (ruled_out[guess]) continue;
        printf("%02d\n", guess);
        fflush(stdout);

        // "You hit a wumpus!" may come first. "Your score is ..." ends the game.
        int distance;
        while (scanf("%d", &distance) != 1) {
            char line[64];
            if (scanf("%63[^\n]", line) != 1 || line[3] == 'r') return 0;
        }
        for (int square = guess; square < 100; square++) {
            if (abs(square / 10 - guess / 10) + abs(square % 10 - guess % 10) < distance) ruled_out[square] = 1;
        }
    }
}
