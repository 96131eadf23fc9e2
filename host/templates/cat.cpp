// A cat that keeps its heading while the mouse gets nearer, and otherwise moves at random.
#include <bits/stdc++.h>

int main() {
    const std::vector<std::string> moves = {"RR", "RU", "UU", "UL", "LL", "LD", "DD", "DR", "R", "U", "L", "D"};
    std::mt19937 dice(std::random_device{}());
    std::string move = moves[dice() % moves.size()];
    for (long long distance2, last_distance2 = 0;; last_distance2 = distance2) {
        std::cout << move.size() << ' ' << move << std::endl;
        std::cin >> distance2;  // The squared distance to the mouse, after its step.
        if (distance2 == 0) break;
        if (distance2 >= last_distance2) move = moves[dice() % moves.size()];
    }
}
