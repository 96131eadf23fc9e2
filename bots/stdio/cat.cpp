// A contest solution to Fluffy Cat: keep every position that fits, and chase a random one.
//
//   clang++ --target=wasm32-wasi -std=c++17 -O2 -fno-exceptions -s -Wl,--stack-first,-z,stack-size=1048576 cat.cpp -o cat.wasm
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <random>
#include <set>
#include <string>
#include <utility>

using Offset = std::pair<int, int>;

static long long length2(int x, int y) { return 1LL * x * x + 1LL * y * y; }

static std::set<Offset> circle(long long distance2) {
    std::set<Offset> points;
    for (int x = 0; length2(x, 0) <= distance2; x++) {
        int y = std::lround(std::sqrt(distance2 - length2(x, 0)));
        if (length2(x, y) == distance2) points.insert({{x, y}, {-x, y}, {x, -y}, {-x, -y}});
    }
    return points;
}

int main() {
    std::mt19937 rng(std::random_device{}());
    long long distance2;
    std::cout << "0" << std::endl;
    std::cin >> distance2;
    std::set<Offset> candidates = circle(distance2);

    while (std::cin && distance2 != 0) {
        auto [goal_x, goal_y] = *std::next(candidates.begin(), rng() % candidates.size());
        int cat_x = 0, cat_y = 0;
        std::string steps;
        while (steps.size() < 2 && (cat_x != goal_x || cat_y != goal_y)) {
            if (std::abs(goal_x - cat_x) >= std::abs(goal_y - cat_y)) {
                steps += goal_x > cat_x ? 'R' : 'L';
                cat_x += goal_x > cat_x ? 1 : -1;
            } else {
                steps += goal_y > cat_y ? 'U' : 'D';
                cat_y += goal_y > cat_y ? 1 : -1;
            }
        }
        std::cout << steps.size() << ' ' << steps << std::endl;
        std::cin >> distance2;

        std::set<Offset> next;
        for (auto [x, y] : candidates) {
            if (x == cat_x && y == cat_y) continue;
            for (auto [dx, dy] : {Offset{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
                Offset moved{x - cat_x + dx, y - cat_y + dy};
                if (length2(moved.first, moved.second) == distance2) next.insert(moved);
            }
        }
        candidates = next;
    }
}
