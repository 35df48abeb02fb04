package dexwright.runtime.offload;

/** The decision maker's state in one process. */
final class Decider {
    static final String AUTO = "auto", ALWAYS = "always", NEVER = "never";

    private static volatile Decider only;

    final Plan plan = Plan.parse(Built.plan());
    final Device device = new Device(plan);
    final Profile[] profiles = new Profile[plan.methods.length];
    final Ledger ledger = new Ledger(plan.methods.length);
    final Store store = new Store(plan.build);
    final Saver saver = new Saver(this);
    final ThreadLocal<Strand> strands = new ThreadLocal<Strand>();
    volatile boolean profilesChanged, loaded;

    private volatile Routes routes;

    private Decider() {
        for (Planned method : plan.methods) {
            profiles[method.id] = new Profile(method);
        }
    }

    /** Touches no file, since the main thread may be the first to come. */
    static Decider get() {
        if (only == null) {
            synchronized (Decider.class) {
                if (only == null) {
                    Decider decider = new Decider();
                    decider.saver.watch();
                    only = decider;
                }
            }
        }
        return only;
    }

    Strand strand() {
        Strand strand = strands.get();
        if (strand == null) {
            strand = new Strand(this);
            ledger.watch(strand);
            strands.set(strand);
        }
        return strand;
    }

    String mode() {
        String mode = System.getProperty("dexwright.offload", plan.decide);
        if (mode.equals(AUTO) || mode.equals(ALWAYS) || mode.equals(NEVER)) {
            return mode;
        }
        ledger.note("dexwright.offload is \"" + mode + "\", so calls stayed local: give auto, always or never");
        return NEVER;
    }

    int timeoutMillis(double expectedSeconds) {
        String stated = System.getProperty("dexwright.timeout");
        if (stated != null && stated.matches("[1-9][0-9]{0,8}")) {
            return Integer.parseInt(stated);
        } else if (stated != null) {
            ledger.note("dexwright.timeout is \"" + stated + "\", and was ignored: give milliseconds, above 0");
        }
        return (int) Math.ceil(1000 * expectedSeconds);
    }

    /** Reads the profiles of earlier runs, once. */
    void load() {
        if (loaded) {
            return;
        }
        synchronized (this) {
            if (!loaded) {
                Object policy = Host.allowReads();
                try {
                    ProfileFile.read(this);
                } finally {
                    loaded = true;
                    Host.restore(policy);
                }
            }
        }
    }

    /** What was learnt of the server and the links is dropped when either changes. */
    Routes routes() {
        String server = System.getProperty("dexwright.server", plan.server), stated = System.getProperty("dexwright.radios");
        Routes old = routes;
        if (old != null && old.holdsFor(server, stated)) {
            return old;
        }
        Routes found = new Routes(device, server, stated, ledger);
        routes = found;
        if (old != null && !found.isLike(old)) {
            for (Radio radio : device.radios) {
                radio.forget();
            }
            for (Profile profile : profiles) {
                profile.forgetServer();
            }
        }
        return found;
    }
}
