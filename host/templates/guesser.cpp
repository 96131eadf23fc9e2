// A guesser that picks at random among the squares that no answer has ruled out.
#include <bits/stdc++.h>

int steps(int a, int b) { return abs(a / 10 - b / 10) + abs(a % 10 - b % 10); }

int main() {
    std::mt19937 dice(std::random_device{}());
    std::vector<int> possible(100);
    std::iota(possible.begin(), possible.end(), 0);
    for (std::string answer;;) {
        int guess = possible[dice() % possible.size()];
        std::cout << guess << std::endl;
        std::getline(std::cin, answer);
        if (answer == "You hit a wumpus!") std::getline(std::cin, answer);
        if (answer.starts_with("Your score")) break;
        std::erase_if(possible, [&](int square) { return steps(square, guess) < std::stoi(answer); });
    }
}
