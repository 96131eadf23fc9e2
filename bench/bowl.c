// A guesser that wastes more moves the further its params are from the optimum, and up to 60 by luck.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Its params are a, b and c, and then the optimum's x, y and z.
int main(int count, char **arguments) {
  const char *names = "abcxyz";
  double value[6] = {0};
  unsigned long long luck = arc4random();
  for (int i = 1; i < count; i++) {
    value[strchr(names, arguments[i][0]) - names] = atof(arguments[i] + 2);
    // Otherwise shared seeds would cancel all the luck.
    for (char *c = arguments[i]; *c; c++) luck = (luck ^ luck >> 29 ^ *c) * 0x9e3779b97f4a7c15;
  }
  double a = value[0] - value[3], b = value[1] - value[4], c = value[2] - value[5];
  double regret = 25 * (a * a + 2 * (b + a / 2) * (b + a / 2) + c * c / 2);
  char line[99];
  for (int square = -(int)(regret + (luck >> 32) % 60000 / 1e3);; square++) {
    printf("%02d\n", square < 0 ? 0 : square);
    fflush(stdout);
    if (!fgets(line, sizeof line, stdin)) return 0;
  }
}
