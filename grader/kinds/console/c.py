"""The shim for C and C++: one more source file, which compiles as either, under any standard and warnings."""

NAME = "grader-console"

SOURCE = r"""
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <iostream>
#endif
#ifdef _WIN32
#include <windows.h>
#else
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
#endif

static char given[65536];
static size_t position, length;
static int stops, by_words, is_within_line, has_ended;
static unsigned long lines, seed;

/* Not `read` and `write`: programs have functions of their own by those names. */
static size_t transfer(int descriptor, char *data, size_t size) {
#ifdef _WIN32
    DWORD done = 0;
    if (descriptor) WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), data, (DWORD) size, &done, NULL);
    else ReadFile(GetStdHandle(STD_INPUT_HANDLE), data, (DWORD) size, &done, NULL);
#else
    struct iovec part;
    ssize_t done;
    part.iov_base = data;
    part.iov_len = size;
    done = descriptor ? writev(descriptor, &part, 1) : readv(descriptor, &part, 1);
#endif
    return done > 0 ? (size_t) done : 0;
}

static void mark(char letter) {
    char text[] = "\036\037?";
    text[2] = letter;
    transfer(1, text, 3);
}

static int has_input(void) {
    if (position == length) {
        position = 0;
        length = transfer(0, given, sizeof given);
    }
    return position < length;
}

static size_t type_line(char *to, size_t most) {
    size_t count = 0;
    int is_watching = stops || lines < 10000;
    if (has_ended || !most) return 0;
    has_ended = !has_input();
    if (is_watching && (has_ended || !is_within_line)) {
        lines++;
#ifdef __cplusplus
        std::cout.flush();
        std::wcout.flush();
#endif
        fflush(stdout);
        mark(stops && has_ended ? 'S' : 'W');
        if (stops && has_ended) _exit(0);
    }
    while (count < most && position < length) {
        char next = to[count++] = given[position++];
        is_within_line = next != '\n' && !(by_words && next == ' ');
        if (is_watching && !is_within_line) break;
    }
    return count;
}

static void begin(void) {
    char mode = has_input() ? given[position++] : 'E';
    stops = mode == 'S';
    by_words = mode == 'W';
    while (has_input() && given[position++] != '\n')
        seed = 10 * seed + (unsigned long) (given[position - 1] - '0');
    mark('R');
}

#ifdef _WIN32
/* Whatever reads, the C library ends in ReadFile, which is replaced among its imports. */
static BOOL WINAPI read_file(HANDLE file, void *to, DWORD most, DWORD *count, OVERLAPPED *place) {
    if (file != GetStdHandle(STD_INPUT_HANDLE)) return ReadFile(file, to, most, count, place);
    *count = (DWORD) type_line((char *) to, most);
    return TRUE;
}

static int watch_library(const char *name) {
    char *base = (char *) GetModuleHandleA(name);
    IMAGE_NT_HEADERS *headers;
    IMAGE_IMPORT_DESCRIPTOR *from;
    DWORD before;
    int found = 0;
    if (!base) return 0;
    headers = (IMAGE_NT_HEADERS *) (base + ((IMAGE_DOS_HEADER *) base)->e_lfanew);
    from = (IMAGE_IMPORT_DESCRIPTOR *)
        (base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    for (; from->Name; from++) {
        ULONG_PTR *names = (ULONG_PTR *) (base + from->OriginalFirstThunk);
        ULONG_PTR *addresses = (ULONG_PTR *) (base + from->FirstThunk);
        for (; from->OriginalFirstThunk && *names; names++, addresses++) {
            if (IMAGE_SNAP_BY_ORDINAL(*names) || strcmp(base + *names + sizeof(WORD), "ReadFile")) continue;
            if (!VirtualProtect(addresses, sizeof *addresses, PAGE_EXECUTE_READWRITE, &before)) continue;
            *addresses = (ULONG_PTR) read_file;
            VirtualProtect(addresses, sizeof *addresses, before, &before);
            found = 1;
        }
    }
    return found;
}

__attribute__((constructor(101))) static void watch(void) {
    if (watch_library("ucrtbase.dll") + watch_library("msvcrt.dll")) begin();
}
#else
/* For the program's own `read`, and that of `cin` without sync_with_stdio. */
ssize_t grader_read(int descriptor, void *to, size_t most) __asm__(
#ifdef __APPLE__
    "_"
#endif
    "read") __attribute__((weak));
ssize_t grader_read(int descriptor, void *to, size_t most) {
    struct iovec part;
    part.iov_base = to;
    part.iov_len = most;
    return descriptor ? readv(descriptor, &part, 1) : (ssize_t) type_line((char *) to, most);
}
#endif

#if defined __GLIBC__
/* srand(time(0)) must give the same numbers in every replay. */
void grader_srand(unsigned wanted) __asm__("srand") __attribute__((weak));
void grader_srand(unsigned wanted) {
    struct timespec moment;
    clock_gettime(CLOCK_REALTIME, &moment);
    srandom(seed && (unsigned) moment.tv_sec - wanted < 3600 ? (unsigned) seed : wanted);
}

static ssize_t read_stream(void *cookie, char *to, size_t most) {
    (void) cookie;
    return (ssize_t) type_line(to, most);
}

static int refuse_seek(void *cookie, off64_t *offset, int whence) {
    (void) cookie, (void) offset, (void) whence;
    errno = ESPIPE;
    return -1;
}

static void watch(void) {
    cookie_io_functions_t functions = {read_stream, NULL, refuse_seek, NULL};
    stdin = fopencookie(NULL, "r", functions);
    stdin->_fileno = 0;
    begin();
}

/* Before the C++ library ties `cin` to `stdin`. */
__attribute__((section(".preinit_array"), used)) static void (*watch_first)(void) = watch;
#elif defined __APPLE__
static int read_stream(void *cookie, char *to, int most) {
    (void) cookie;
    return (int) type_line(to, (size_t) most);
}

__attribute__((constructor(101))) static void watch(void) {
    stdin->_read = read_stream;
    begin();
}
#endif
"""
