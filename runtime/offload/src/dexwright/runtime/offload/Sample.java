package dexwright.runtime.offload;

/** One local run of a method, or an estimate of one. */
final class Sample {
    /** Smaller numbers must be equal to count as alike, since they may be depths or exponents. */
    private static final double SMALL = 64;
    private static final double ALIKE = 1.25;
    /** Times are compared as if they were this much longer, so that noise among tiny ones is no difference. */
    private static final double NOISE_SECONDS = 1e-3;

    double[] sizes;
    long unixMillis;
    double seconds, cpuSeconds, megahertz;
    /** The bytes of the request and of the reply before compressing, or -1. */
    double request = -1, reply = -1;
    /** The CPU time of making the request. */
    double marshalSeconds;

    static boolean alike(double a, double b) {
        return a == b || Math.max(a, b) > SMALL && Math.max(a, b) <= ALIKE * Math.min(a, b);
    }

    /** Returns how many times the greater of two times is the lesser. */
    static double ratio(double a, double b) {
        return (Math.max(a, b) + NOISE_SECONDS) / (Math.min(a, b) + NOISE_SECONDS);
    }

    /** Reports whether both were measured with a request of about one size, or both without. */
    boolean sendsLike(double bytes) {
        return request < 0 || bytes < 0 ? request == bytes : alike(request + 4 * SMALL, bytes + 4 * SMALL);
    }

    /** Returns the sample that lies a share of the way from this one to another. */
    Sample towards(Sample other, double share) {
        Sample s = new Sample();
        s.seconds = mix(seconds, other.seconds, share);
        s.cpuSeconds = mix(cpuSeconds, other.cpuSeconds, share);
        s.megahertz = megahertz == 0 || other.megahertz == 0 ? Math.max(megahertz, other.megahertz) : mix(megahertz, other.megahertz, share);
        s.request = mix(request, other.request, share);
        s.reply = mix(reply, other.reply, share);
        s.marshalSeconds = mix(request < 0 ? -1 : marshalSeconds, other.request < 0 ? -1 : other.marshalSeconds, share);
        s.marshalSeconds = Math.max(0, s.marshalSeconds);
        return s;
    }

    private static double mix(double a, double b, double share) {
        return a < 0 || b < 0 ? Math.max(a, b) : a + share * (b - a);
    }
}
