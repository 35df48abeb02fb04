// Calls with landing pads, and without.
void may_throw(int);
struct Guard {
    ~Guard();
};

int catches(int n) {
    may_throw(0);
    try {
        may_throw(1);
        try {
            may_throw(2);
        } catch (int caught) {
            return caught;
        }
    } catch (...) {
        may_throw(3);
    }
    return n;
}

void passes_on() {
    may_throw(4);
    may_throw(5);
}

// The saved SIMD registers make ARM's unwinding instructions take more than a word.
double cleans_up(double a, double b) {
    char large[5000];
    Guard outer;
    may_throw((long)large);
    Guard inner;
    may_throw(7);
    return a * b;
}
