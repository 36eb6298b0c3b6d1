// A small test runner. Each TEST registers itself.
#pragma once

#include <cstdio>
#include <vector>

struct Test {
    const char *name;
    void (*body)();

    static inline int broken_checks = 0;

    static std::vector<Test> &all() {
        static std::vector<Test> tests;
        return tests;
    }

    static void check(bool held, const char *what, int line) {
        if (!held) {
            std::printf("line %d: %s\n", line, what);
            broken_checks++;
        }
    }

    static int run_all() {
        size_t failed = 0;
        for (const Test &test : all()) {
            broken_checks = 0;
            test.body();
            if (broken_checks > 0) {
                std::printf("FAILED %s\n", test.name);
                failed++;
            }
        }
        std::printf("%zu passed, %zu failed\n", all().size() - failed, failed);
        return failed > 0 || all().empty() ? 1 : 0;
    }
};

#define CHECK(...) Test::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define TEST(name)                                                                                 \
    static void name();                                                                            \
    static const bool name##_is_listed = (Test::all().push_back({#name, name}), true);             \
    static void name()
