// A mouse that steps away from the cat along one axis or the other, at random.
#include <bits/stdc++.h>

int main() {
    std::mt19937 dice(std::random_device{}());
    for (int cat_x, cat_y, x, y; std::cin >> cat_x >> cat_y >> x >> y;) {
        if (dice() % 2) std::cout << (x >= cat_x ? 'R' : 'L') << std::endl;
        else std::cout << (y >= cat_y ? 'U' : 'D') << std::endl;
    }
}
