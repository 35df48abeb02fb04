package dexwright.runtime.offload;

import java.util.ArrayList;
import java.util.List;

/** The phone's power model: the equations of FREEME, 4.1.5, with the figures that Go's package figures puts in the plan. */
final class Device {
    final Radio[] radios;
    /** A call with less CPU time than this cannot pay even for one packet each way, on a radio that is awake. */
    final double cheapSeconds;

    private final double idleWatts, lowestWatts, highestWatts, lowestMHz, highestMHz;

    Device(Plan plan) {
        idleWatts = plan.number("idle_watts", 0);
        highestWatts = plan.number("cpu.active_watts", 0);
        lowestWatts = plan.number("cpu.lowest_watts", 0);
        lowestMHz = plan.number("cpu.lowest_mhz", 0);
        highestMHz = plan.number("cpu.highest_mhz", 0);
        List<Radio> all = new ArrayList<Radio>();
        double least = Double.POSITIVE_INFINITY;
        while (plan.text("radio." + all.size() + ".name") != null) {
            Radio radio = new Radio(plan, "radio." + all.size() + ".");
            least = Math.min(least, radio.transferJoules(1, 1, 0) + idleWatts * radio.seconds(1, 1));
            all.add(radio);
        }
        radios = all.toArray(new Radio[0]);
        cheapSeconds = least / joules(1, 1, 0);
    }

    boolean hasFrequencies() {
        return highestMHz > lowestMHz;
    }

    /** Returns the energy of a span in which the thread ran for a part. A frequency of 0 counts as the highest. */
    double joules(double seconds, double cpuSeconds, double megahertz) {
        double share = megahertz > 0 && hasFrequencies() ? (megahertz - lowestMHz) / (highestMHz - lowestMHz) : 1;
        return seconds * idleWatts + cpuSeconds * (lowestWatts + (highestWatts - lowestWatts) * Math.max(0, Math.min(1, share)));
    }
}
