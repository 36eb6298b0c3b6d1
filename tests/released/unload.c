// Loads the shared library that is named, uses it and unloads it, as an editor does on each reload.
#include "../c/platform.h"

#include <groundwork.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)
#include <tlhelp32.h>
#elif defined(__APPLE__)
#include <dlfcn.h>
#include <mach/mach.h>
#else
#include <dlfcn.h>
#endif

#define REQUIRE(condition) require((condition), #condition, __LINE__)
// Calls an export of the loaded library, with the type that the header gives it.
#define CALL(function, ...) ((__typeof__(&(function)))find(#function))(__VA_ARGS__)
#define OK(...) REQUIRE(CALL(__VA_ARGS__) == GW_OK)

// Rust's runtime never returns its thread keys. Under MinGW they last for about 150 loads.
#ifdef _WIN32
enum { ROUNDS = 50 };
#else
enum { ROUNDS = 100 };
#endif

typedef void (*Function)(void);

static const char *path;
static void *library;
static int round_number;
static int idle_threads;

static void require(bool held, const char *what, int line) {
    if (!held) {
        printf("round %d, line %d: %s\n", round_number, line, what);
        exit(1);
    }
}

#ifdef _WIN32

static void load(void) { REQUIRE((library = LoadLibraryA(path)) != NULL); }
static void unload(void) { REQUIRE(FreeLibrary(library)); }
static bool is_mapped(void) { return GetModuleHandleA(path) != NULL; }
static Function find(const char *name) { return (Function)GetProcAddress(library, name); }

static int count_threads(void) {
    const HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    int count = 0;
    for (BOOL more = Thread32First(snapshot, &entry); more; more = Thread32Next(snapshot, &entry)) {
        count += entry.th32OwnerProcessID == GetCurrentProcessId();
    }
    CloseHandle(snapshot);
    return count;
}

#else

static void load(void) {
    library = dlopen(path, RTLD_NOW);
    REQUIRE(library != NULL);
}

static void unload(void) { REQUIRE(dlclose(library) == 0); }

static Function find(const char *name) {
    const union {
        void *address;
        Function function;
    } found = {dlsym(library, name)};
    REQUIRE(found.address != NULL);
    return found.function;
}

#ifdef __APPLE__

static bool is_mapped(void) {
    void *found = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    return found != NULL && dlclose(found) == 0;
}

static int count_threads(void) {
    thread_act_array_t threads = NULL;
    mach_msg_type_number_t count = 0;
    REQUIRE(task_threads(mach_task_self(), &threads, &count) == KERN_SUCCESS);
    return (int)count;
}

#else

// What follows `text` on the first line of a file that has it, or null.
static const char *find_in(const char *name, const char *text) {
    static char line[8192];
    FILE *file = fopen(name, "r");
    REQUIRE(file != NULL);
    const char *found = NULL;
    while (found == NULL && fgets(line, sizeof line, file) != NULL) {
        found = strstr(line, text);
    }
    fclose(file);
    return found != NULL ? found + strlen(text) : NULL;
}

static bool is_mapped(void) { return find_in("/proc/self/maps", "/libgroundwork.so") != NULL; }

static int count_threads(void) {
    const char *count = find_in("/proc/self/status", "Threads:");
    return count != NULL ? atoi(count) : 0;
}

#endif
#endif

static int32_t miss(void *user, const GwRay *rays, GwHit *hits, size_t count) {
    (void)user, (void)rays;
    for (size_t i = 0; i < count; i++) {
        hits[i].kind = GW_HIT_MISS;
    }
    return 0;
}

static void use_a_city_and_fail_once(void) {
    // A thread that starts others keeps the library mapped, which is tested further down.
    const char *recipe = "{\"version\": 1, \"land\": {\"width\": 256, \"depth\": 256}, "
                         "\"city\": {\"threads\": 1}}";
    GwCity city = 0;
    GwPlan plan = 0;
    size_t lots = 0;
    OK(gw_city_build, recipe, strlen(recipe), "", 0, NULL, 0, NULL, NULL, &city);
    OK(gw_city_plan, city, &plan);
    OK(gw_plan_lots, plan, NULL, 0, &lots);
    REQUIRE(lots > 0);
    OK(gw_plan_destroy, plan);
    OK(gw_city_destroy, city);
    REQUIRE(CALL(gw_city_destroy, city) == GW_ERROR_INVALID_HANDLE);
    REQUIRE(strstr(((const char *(*)(void))find("gw_last_error"))(), "GwCity") != NULL);
}

// The world and the ground are destroyed while their threads are still making tiles.
static void use_a_world_as_ground(void) {
    const char *recipe = "{\"version\": 1, \"land\": {\"tile_size\": 64, \"arterial_spacing\": "
                         "200}, \"streaming\": {\"threads\": 2}}";
    const GwRays rays = {.struct_size = sizeof rays, .cast = miss};
    const int threads = count_threads();
    GwGroundSettings settings;
    GwGround ground = 0;
    GwWorld world = 0;
    OK(gw_ground_settings_default, &settings, sizeof settings);
    OK(gw_ground_create, &settings, &ground);
    OK(gw_world_create, recipe, strlen(recipe), "", NULL, NULL, &world);
    OK(gw_world_set_focus, world, &(GwPoint){32, 32}, 1);
    GwTileEvent event = {0};
    while (event.kind == GW_TILE_NONE) {
        pause_briefly();
        OK(gw_world_poll_event, world, &event);
    }
    REQUIRE(event.kind == GW_TILE_READY && count_threads() > threads);
    GwHeight height;
    OK(gw_world_update_ground, world, ground);
    OK(gw_ground_prefetch, ground, &(GwArea){0, 0, 256, 256}, NULL);
    OK(gw_ground_tick_with_shapes, ground, &(GwShapes){.struct_size = sizeof(GwShapes)}, &rays);
    OK(gw_ground_y, ground, &rays, event.tile.position.x + 9, event.tile.position.z + 9, &height);
    REQUIRE(height.answer == GW_ANSWER_GROUND);
    OK(gw_model_destroy, event.model);
    OK(gw_world_destroy, world);
    OK(gw_ground_destroy, ground);
}

static void use(void *unused) {
    (void)unused;
    use_a_city_and_fail_once();
    use_a_world_as_ground();
}

// The system may list a thread for a moment after it has been joined.
static void require_no_more_threads(void) {
    for (int waits = 0; count_threads() > idle_threads; waits++) {
        REQUIRE(waits < 60000 && "a thread is left");
        pause_briefly();
    }
}

static void unload_and_require_it_gone(void) {
    unload();
#ifndef __APPLE__ // dyld never unmaps a library that has thread-local variables.
    REQUIRE(!is_mapped());
#endif
}

static void reload(void *unused) {
    load();
    use(unused);
    unload();
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    path = arguments[1];
    idle_threads = count_threads();

    load();
    use_a_city_and_fail_once();
    unload_and_require_it_gone();

    for (round_number = 0; round_number < ROUNDS; round_number++) {
        Thread user = {.work = use};
        load();
        REQUIRE(is_mapped() && start_thread(&user) && join_thread(&user));
        require_no_more_threads();
        unload_and_require_it_gone();
    }
    printf("%d loads, each used by a thread that ended: no thread left, still mapped: %s\n", ROUNDS,
           is_mapped() ? "yes" : "no");

    // Rust gives a thread that starts others a thread-local destructor, and glibc keeps a library
    // mapped until those have run. Such a thread must end safely after the unloading, and let go.
    Thread outliving = {.work = reload};
    REQUIRE(start_thread(&outliving) && join_thread(&outliving));
    load();
    unload_and_require_it_gone();

    for (round_number = 0; round_number < ROUNDS; round_number++) {
        reload(NULL);
        require_no_more_threads();
    }
    printf("%d loads, each used by the main thread: no thread left, still mapped: %s\n", ROUNDS,
           is_mapped() ? "yes, until that thread ends" : "no");
    return 0;
}
