package dexwright.runtime.offload;

/** One way to the server: its figures from the device file, and what this process has seen of it. */
final class Radio {
    /** Connecting, greeting, and the call. */
    private static final int ROUND_TRIPS = 3;
    /** A transfer shorter than this says more about the link's delay than about its speed. */
    private static final double LONG_TRANSFER_SECONDS = 0.05;

    final String name;
    final Backoff backoff = new Backoff();
    private final double connectionJoules, joulesUp, joulesDown, speedUp, speedDown, packet, roundTrip, tailWatts, tailSeconds;

    private int users;
    private double lastUse = Double.NEGATIVE_INFINITY;
    private final Learnt delay = new Learnt(), slowdown = new Learnt();

    Radio(Plan plan, String prefix) {
        name = plan.text(prefix + "name");
        connectionJoules = plan.number(prefix + "connection_joules", 0);
        joulesUp = plan.number(prefix + "joules_per_byte_up", 0);
        joulesDown = plan.number(prefix + "joules_per_byte_down", 0);
        speedUp = plan.number(prefix + "bytes_per_second_up", Double.POSITIVE_INFINITY);
        speedDown = plan.number(prefix + "bytes_per_second_down", Double.POSITIVE_INFINITY);
        packet = plan.number(prefix + "packet_bytes", 1);
        roundTrip = plan.number(prefix + "round_trip_seconds", 0);
        tailWatts = plan.number(prefix + "tail_watts", 0);
        tailSeconds = plan.number(prefix + "tail_seconds", 0);
    }

    /** Returns the energy of the connection and the tail. In a tail, a call only adds back the part that has passed. */
    synchronized double wakeJoules() {
        double quiet = users > 0 ? 0 : Clock.seconds() - lastUse;
        return quiet < tailSeconds ? tailWatts * quiet : connectionJoules + tailWatts * tailSeconds;
    }

    /** Returns the energy of the packets, and of staying awake while the server works. */
    synchronized double transferJoules(double up, double down, double serverSeconds) {
        double packets = packet * (joulesUp * Math.ceil(up / packet) + joulesDown * Math.ceil(down / packet));
        return slowdown.or(1) * packets + tailWatts * Math.min(serverSeconds, tailSeconds);
    }

    synchronized double seconds(double up, double down) {
        return delay.or(ROUND_TRIPS * roundTrip) + slowdown.or(1) * (up / speedUp + down / speedDown);
    }

    synchronized void begin() {
        users++;
    }

    synchronized void end() {
        users--;
        lastUse = Clock.seconds();
    }

    /** Takes the time of an exchange, less the server's. */
    synchronized void learn(double up, double down, double seconds) {
        double transfer = up / speedUp + down / speedDown;
        if (transfer < LONG_TRANSFER_SECONDS) {
            delay.add(Math.max(0, seconds - transfer));
        } else {
            slowdown.add(Math.max(1, (seconds - delay.or(ROUND_TRIPS * roundTrip)) / transfer));
        }
    }

    synchronized void forget() {
        delay.forget();
        slowdown.forget();
        backoff.clear();
    }
}
