// Has the command write over a model that another program holds open, as an editor or a virus
// scanner may.
#include <windows.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require((condition), #condition, __LINE__)
#define WRITE(size) system("groundwork.exe site plains --out held --size " #size " >log.txt 2>&1")

static void require(int held, const char *what, int line) {
    if (!held) {
        printf("line %d: %s\n", line, what);
        exit(1);
    }
}

static DWORD size_of(const char *path) {
    WIN32_FILE_ATTRIBUTE_DATA found;
    REQUIRE(GetFileAttributesExA(path, GetFileExInfoStandard, &found));
    return found.nFileSizeLow;
}

static int log_has(const char *words) {
    char text[4096] = {0};
    FILE *log = fopen("log.txt", "r");
    REQUIRE(log != NULL && fread(text, 1, sizeof text - 1, log) > 0);
    fclose(log);
    return strstr(text, words) != NULL;
}

static void is_refused_whole_while_held(const char *path) {
    const DWORD model = size_of("held\\site.glb");
    const DWORD picture = size_of("held\\preview.png");
    HANDLE file = CreateFileA(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    REQUIRE(file != INVALID_HANDLE_VALUE);
    REQUIRE(WRITE(90) == 2 && log_has("cannot write") && log_has(path));
    REQUIRE(size_of("held\\site.glb") == model && size_of("held\\preview.png") == picture);
    CloseHandle(file);
}

int main(void) {
    REQUIRE(WRITE(60) == 0);
    const DWORD small_model = size_of("held\\site.glb");
    is_refused_whole_while_held("held\\site.glb");
    is_refused_whole_while_held("held\\preview.png");
    REQUIRE(WRITE(90) == 0 && size_of("held\\site.glb") > small_model);
    return 0;
}
