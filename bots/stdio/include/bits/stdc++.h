// Stands in for GCC's header of this name, which clang's library lacks. Build with -I include.
#pragma once
#include <algorithm>
#include <any>
#include <array>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <forward_list>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <regex>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <valarray>
#include <variant>
#include <vector>

// GCC's own helpers, which contest code often calls.
namespace std {
inline long long __gcd(long long a, long long b) { return b ? __gcd(b, a % b) : a; }
inline long __gcd(long a, long b) { return __gcd(0LL + a, 0LL + b); }
inline int __gcd(int a, int b) { return __gcd(0LL + a, 0LL + b); }
constexpr int __lg(unsigned long long n) { return 63 - __builtin_clzll(n); }
}
