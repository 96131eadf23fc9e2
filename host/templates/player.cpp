// The game's rules say which lines to read, and what to answer. Log to std::cerr.
#include <iostream>
#include <string>

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        std::cout << 0 << std::endl;
    }
}
