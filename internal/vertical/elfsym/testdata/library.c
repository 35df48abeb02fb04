// A library with each kind of symbol. It needs no headers, so that it builds for any processor.
int imported(int);
int second(int);

__attribute__((noinline)) static int hidden(int n) { return imported(n) + second(n); }

int exported(int n) {
	volatile char room[n];
	room[0] = hidden(n);
	return room[0] + 1;
}
int __exported(int) __attribute__((alias("exported")));
int weaker_but_longer(int) __attribute__((weak, alias("exported")));

int _ZN3art6Thread4ParkEi(int n) { return n > 3 ? exported(n) * 3 : 0; }

// An interpreter's handlers are labels or functions within a function.
__asm__(".text\n.type outer, %function\n.type inner, %function\n"
	"outer: .space 16\ninner: .space 16\n.size inner, 16\n.space 16\nlabel: .space 16\n.size outer, 64\n.space 16\n");
