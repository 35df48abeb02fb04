// Spends time under several kinds of frame: recursive, of a variable size, within libc, of a signal, and of a thread.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile long sink;

static int compare(const void *a, const void *b) { return strcmp(a, b); }

__attribute__((noinline)) static void leaf(int n) {
	char words[n][8];
	for (int i = 0; i < n; i++) {
		memset(words[i], 'a' + rand() % 26, 7);
		words[i][7] = 0;
	}
	qsort(words, n, 8, compare);
	sink += getppid();
}

__attribute__((noinline)) static void recurse(int depth) {
	if (depth > 0)
		recurse(depth - 1);
	else
		leaf(20 + sink % 20);
	sink++;
}

static void handler(int number) {
	recurse(number % 3);
	sink++;
}

static void *work(void *unused) {
	for (int i = 0; i < 4000; i++) {
		recurse(i % 6);
		raise(SIGUSR1);
	}
	return unused;
}

int main(void) {
	pthread_t thread;
	signal(SIGUSR1, handler);
	pthread_create(&thread, NULL, work, NULL);
	work(NULL);
	return pthread_join(thread, NULL);
}
