package dexwright.runtime.offload;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Knows which watched class initialisers have started: no public API tells without starting them. */
public final class Initialisers {
    private static final Set<String> STARTED = Collections.newSetFromMap(new ConcurrentHashMap<String, Boolean>());
    private static final Set<String> TRIED = Collections.newSetFromMap(new ConcurrentHashMap<String, Boolean>());

    private Initialisers() {}

    /** The first thing that such an initialiser does, with its class's descriptor. */
    public static void started(String descriptor) {
        STARTED.add(descriptor);
    }

    static boolean areSettled(String[] descriptors) {
        for (String descriptor : descriptors) {
            if (!STARTED.contains(descriptor) && !TRIED.contains(descriptor)) return false;
        }
        return true;
    }

    /** Records that these have run well on the server, so that starting them here will not show. */
    static void settle(String[] descriptors) {
        Collections.addAll(TRIED, descriptors);
    }

    /** Keeps a call local while it might be the one to start any of these. */
    static void require(String[] descriptors) throws StayLocal {
        for (String descriptor : descriptors) {
            if (!STARTED.contains(descriptor)) throw new StayLocal("not yet initialised: " + descriptor);
        }
    }
}
