// What contest code takes for granted, and clang's libraries for wasm lack. Build with -include contest.h.
#pragma once
#define _LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE
#define _LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION

// Debian builds the routines for 128-bit division with a stack protector, which wasi-libc lacks.
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak)) unsigned long __stack_chk_guard = 0x5a17c0de;
__attribute__((weak)) void __stack_chk_fail(void) { __builtin_trap(); }
#ifdef __cplusplus
}
#endif
