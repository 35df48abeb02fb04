// What the fixtures use of libc and the C++ ABI. All of it stays imported.
#pragma once
#include <jni.h>
#include <stddef.h>

#define NOINLINE __attribute__((noinline))
#define HIDDEN __attribute__((visibility("hidden")))
#define COUNT(array) ((jint)(sizeof(array) / sizeof((array)[0])))

#ifdef __cplusplus
#define NOTHROW noexcept
#define NATIVE extern "C" JNIEXPORT
extern "C" {
#else
#define NOTHROW
#define NATIVE JNIEXPORT
#endif

typedef long pthread_t;
typedef int pthread_key_t;
typedef int pthread_once_t;

void *malloc(size_t) NOTHROW;
void *calloc(size_t, size_t) NOTHROW;
void free(void *) NOTHROW;
void *memset(void *, int, size_t) NOTHROW;
size_t strlen(const char *) NOTHROW;
char *strcpy(char *, const char *) NOTHROW;
char *strcat(char *, const char *) NOTHROW;
int strcmp(const char *, const char *) NOTHROW;
int vsnprintf(char *, size_t, const char *, va_list);
int snprintf(char *, size_t, const char *, ...);
int sscanf(const char *, const char *, ...);
int __vsnprintf_chk(char *, size_t, int, size_t, const char *, va_list);
long strtol(const char *, char **, int);
int setjmp(long *) __attribute__((returns_twice));
void longjmp(long *, int) __attribute__((noreturn));
void arc4random_buf(void *, size_t);
int nftw(const char *, void (*)(void), int, int);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void abort(void) __attribute__((noreturn));
int open(const char *, int, ...);
long read(int, void *, size_t);
long write(int, const void *, size_t);
int close(int);
int unlink(const char *);
int getpid(void);
int usleep(unsigned);
long syscall(long, ...);
void *dlopen(const char *, int);
void *dlsym(void *, const char *);
int __android_log_print(int, const char *, const char *, ...);
int pthread_create(pthread_t *, const void *, void *(*)(void *), void *);
int pthread_once(pthread_once_t *, void (*)(void));
int pthread_key_create(pthread_key_t *, void (*)(void *));
void *pthread_getspecific(pthread_key_t);
int pthread_setspecific(pthread_key_t, const void *);
extern char **environ;

#ifdef __cplusplus
}
#endif
