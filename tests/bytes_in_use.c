// Preloaded into Godot on Linux. Reading the variable BYTES_IN_USE then gives what the C allocator
// has handed out, which unlike resident memory falls when something is freed.
#include <malloc.h>
#include <stdio.h>
#include <string.h>

extern char **environ;

char *getenv(const char *name) {
    static char text[32];
    if (strcmp(name, "BYTES_IN_USE") == 0) {
        const struct mallinfo2 heap = mallinfo2();
        snprintf(text, sizeof text, "%zu", heap.uordblks + heap.hblkhd);
        return text;
    }
    const size_t length = strlen(name);
    for (char **entry = environ; entry != NULL && *entry != NULL; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return NULL;
}
