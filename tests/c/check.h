// A small test runner.
#ifndef CHECK_H
#define CHECK_H

#include <groundwork.h>
#include <stdbool.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == GW_OK)
#define FAILS(call, status, text) CHECK((call) == (status) && last_error_has(text))
#define RUN(test) run(test, #test)

// An empty folder to write into, from the command line.
extern const char *scratch_folder;

void check(bool held, const char *what, const char *file, int line);
bool last_error_has(const char *text);
void run(void (*test)(void), const char *name);

void art_tests(void);
void bundle_tests(void);
void city_tests(void);
void finalize_tests(void);
void ground_tests(void);
void misuse_tests(void);
void model_tests(void);
void scenario_tests(void);
void shape_tests(void);
void site_tests(void);
void step_tests(void);
void terrain_tests(void);
void traffic_tests(void);
void world_tests(void);

#endif
