// Threads and pauses, which C11's threads.h does not bring to every platform. Include it first.
#ifndef PLATFORM_H
#define PLATFORM_H

#ifdef _WIN32
#include <windows.h>
#else
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): for nanosleep
#ifdef __APPLE__
#define _DARWIN_C_SOURCE // The line above would hide RTLD_NOLOAD.
#endif
#include <pthread.h>
#include <time.h>
#endif

#include <stdbool.h>

typedef struct Thread {
    void (*work)(void *argument);
    void *argument;
#ifdef _WIN32
    HANDLE handle;
#else
    pthread_t handle;
#endif
} Thread;

#ifdef _WIN32

static inline DWORD WINAPI run_thread(void *thread) {
    ((Thread *)thread)->work(((Thread *)thread)->argument);
    return 0;
}

static inline bool start_thread(Thread *thread) {
    thread->handle = CreateThread(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

static inline bool join_thread(Thread *thread) {
    return WaitForSingleObject(thread->handle, INFINITE) == WAIT_OBJECT_0 &&
           CloseHandle(thread->handle);
}

static inline void pause_briefly(void) { Sleep(1); }

#else

static inline void *run_thread(void *thread) {
    ((Thread *)thread)->work(((Thread *)thread)->argument);
    return NULL;
}

static inline bool start_thread(Thread *thread) {
    return pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
}

static inline bool join_thread(Thread *thread) { return pthread_join(thread->handle, NULL) == 0; }

static inline void pause_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL); }

#endif

#endif
