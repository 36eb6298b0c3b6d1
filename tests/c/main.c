#include "check.h"

#include "../layout.h"

#include <stdio.h>
#include <string.h>

const char *scratch_folder;

static int broken_checks;
static int passed;
static int failed;

void check(bool held, const char *what, const char *file, int line) {
    if (!held) {
        printf("%s:%d: %s (last error: %s)\n", file, line, what, gw_last_error());
        broken_checks++;
    }
}

bool last_error_has(const char *text) { return strstr(gw_last_error(), text) != NULL; }

void run(void (*test)(void), const char *name) {
    broken_checks = 0;
    test();
    if (broken_checks == 0) {
        passed++;
    } else {
        printf("FAILED %s\n", name);
        failed++;
    }
}

int main(int count, char **arguments) {
    scratch_folder = count > 1 ? arguments[1] : ".";
    art_tests();
    bundle_tests();
    city_tests();
    ground_tests();
    finalize_tests();
    misuse_tests();
    model_tests();
    scenario_tests();
    shape_tests();
    site_tests();
    step_tests();
    terrain_tests();
    traffic_tests();
    world_tests();
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
