package dexwright.runtime.offload;

/** Clocks that move only when the script says so. */
final class Clock {
    static double now = 1000, cpu, megahertz;
    static int readings;

    static void work(double seconds) {
        now += seconds;
        cpu += seconds;
    }

    static double seconds() {
        readings++;
        return now;
    }

    static long unixMillis() {
        return 1700000000000L + (long) (1000 * now);
    }

    static double cpuSeconds() {
        readings++;
        return cpu;
    }

    static double megahertz() {
        return megahertz;
    }
}
