#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int Java_Guest_count(void *env, void *class) {
	static int calls;
	return ++calls;
}

void Java_Guest_misbehave(void *env, void *class, int how) {
	static void *volatile kept;
	write(1, "noise", 5);
	if (how == 1) {
		kept = memset(malloc(100 << 20), 1, 100 << 20);
		sleep(600);
	}
	if (how == 2) kill(getpid(), SIGKILL);
}
