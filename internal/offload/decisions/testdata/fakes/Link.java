package dexwright.runtime.offload;

import java.net.InetAddress;

/** A link of 20 Mbit/s with round trips of 10 ms, and a server that takes the time that the script sets. */
final class Link {
    static final int OVERHEAD = 307;

    static double serverSeconds;
    static String failure = "", used;
    static int timeout;

    static final class Reply {
        byte[] bytes = {};
        long sent, received, serverNanos;
    }

    static Reply exchange(String server, InetAddress from, byte[] secret, byte[] build, int id, byte[] request, boolean compress, int timeoutMillis)
            throws StayLocal {
        timeout = timeoutMillis;
        used = !failure.isEmpty() ? "F" : from != null ? "B" : compress ? "Z" : "R";
        if (!failure.isEmpty()) {
            throw new StayLocal(failure);
        }
        Reply reply = new Reply();
        reply.sent = OVERHEAD / 2 + (compress ? request.length / 100 : request.length);
        reply.received = OVERHEAD / 2;
        reply.serverNanos = Math.round(1e9 * serverSeconds);
        Clock.now += 0.03 + (reply.sent + reply.received) / 2.5e6 + serverSeconds;
        return reply;
    }
}
