package dexwright.runtime.offload;

import java.net.InetAddress;

/** One way to send a call, and what the phone would spend on it. */
final class Offer {
    /** Fewer bytes fit in one packet anyway. */
    static final int WORTH_PACKING = 1024;
    /** Inflating a byte takes about this share of the time of deflating one. */
    private static final double UNPACKING = 0.25;

    Radio radio;
    InetAddress from;
    boolean packed;
    double joules, networkSeconds;
    /** If no radio can be used, why not. */
    String objection = "no radio is up";

    /** Returns the cheapest way for a call whose local run is as given. Its radio is null if there is none. */
    static Offer best(Device device, Routes routes, Profile profile, Sample local, double request, boolean forced) {
        // Until a reply has been seen, a method that changes its input is taken to change all of it.
        double reply = local.reply >= 0 ? local.reply : profile.method.writes.length > 0 ? request : 0;
        double server = profile.serverSeconds(local);
        Offer best = new Offer();
        for (int i = 0; i < routes.radios.size(); i++) {
            Radio radio = routes.radios.get(i);
            String objection = radio.backoff.objection(forced);
            if (objection != null) {
                best.objection = objection;
                continue;
            }
            for (int way = 0; way < (request + reply > WORTH_PACKING ? 2 : 1); way++) {
                boolean packed = way == 1;
                double up, down;
                synchronized (profile) {
                    up = Link.OVERHEAD / 2.0 + request * (packed ? profile.packedUp : 1);
                    down = Link.OVERHEAD / 2.0 + reply * (packed ? profile.packedDown : 1);
                }
                // Applying a reply is taken to cost what making the request did.
                double cpu = 2 * local.marshalSeconds + (packed ? packingSeconds(profile, request, reply) : 0);
                double network = radio.seconds(up, down);
                double joules = radio.wakeJoules() + radio.transferJoules(up, down, server) + device.joules(cpu + network + server, cpu, local.megahertz);
                if (best.radio == null || joules < best.joules) {
                    best.radio = radio;
                    best.from = routes.addresses.get(i);
                    best.packed = packed;
                    best.joules = joules;
                    best.networkSeconds = network;
                }
            }
        }
        return best;
    }

    static double packingSeconds(Profile profile, double request, double reply) {
        synchronized (profile) {
            return profile.packSeconds * (request + UNPACKING * reply);
        }
    }
}
