package dexwright.runtime.offload;

import java.util.List;

/** A call that the decision maker looks at: it decides, and then sends the call or measures its local run. */
final class Visit extends Call {
    private static final String PROFILING = "being profiled", COSTS_LESS = "costs less here";
    /** These reasons are the link's, and so hold for every method. */
    private static final String UNREACHABLE = "|no server|time-out|connection lost|bad reply|server busy|bad server address|TLS failed|";
    private static final double PATIENCE_SECONDS = 5, UNKNOWN_PATIENCE_SECONDS = 60;

    final Strand strand;
    final Seat seat;
    /** Whether the server's changes are in the heap. */
    boolean applied;
    /** Whether the calls inside this one stay local too, since each would wait for a server that is not there. */
    boolean closes;

    private final Decider decider;
    private final Profile profile;
    private final boolean forced;
    private final Sample run = new Sample();
    private boolean counted, timed;
    private int uncredited;

    /** The clocks before the request was made, and the radio's energy since. */
    private double began, beganCpu, radioJoules, packingSeconds;

    Visit(Strand strand, Seat seat, Profile profile, boolean forced) {
        super(profile.method);
        this.strand = strand;
        this.seat = seat;
        this.profile = profile;
        this.forced = forced;
        decider = strand.decider;
        args = new Object[profile.sizes().arguments];
    }

    void attempt() {
        if ((forced || profile.hasBeenCostly || !decider.loaded) && !Dispatch.hasRoom()) {
            return;
        }
        decider.load();
        run.sizes = profile.sizes().of(args);
        String reason = forced || profile.hasBeenCostly ? decide() : null;
        if (applied) {
            decider.saver.standIn(strand);
            return;
        }
        // With no costly run so far, the reason depends on how this one turns out.
        if (reason != null) {
            count(reason);
        }
        uncredited = strand.uncredited;
        run.cpuSeconds = -(Clock.cpuSeconds() + strand.creditCpu);
        run.seconds = -(Clock.seconds() + strand.creditWall);
        timed = true;
    }

    private void count(String reason) {
        decider.ledger.local(method.id, reason);
        counted = true;
    }

    /** Returns why the call stays local, unless it has been applied. */
    private String decide() {
        Routes routes = decider.routes();
        String objection = profile.backoff.objection(forced);
        if (objection != null) {
            return objection;
        }
        List<Sample> evidence = profile.evidence(run.sizes);
        // Making the request takes time, so it is made only if some run of this size could have paid for the trip.
        String reason = forced ? null : objectionToAll(evidence, routes);
        if (reason != null) {
            return evidence.size() < Profile.RUNS ? PROFILING : reason;
        }
        began = Clock.seconds();
        beganCpu = Clock.cpuSeconds();
        try {
            reason = weigh(evidence, routes);
        } catch (StayLocal e) {
            reason = fail(profile.backoff, e.getMessage());
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            reason = applied ? null : fail(profile.backoff, "the runtime met ".concat(e.getClass().getName()));
        }
        if (!applied) {
            double seconds = Clock.seconds() - began, cpu = Clock.cpuSeconds() - beganCpu;
            strand.creditWall -= seconds;
            strand.creditCpu -= cpu;
            decider.ledger.lost(method.id, seconds, radioJoules + decider.device.joules(seconds, cpu + packingSeconds, 0));
        }
        return reason;
    }

    private String fail(Backoff backoff, String reason) {
        backoff.fail(reason, Clock.seconds() - began);
        return reason;
    }

    private double localJoules(Sample local) {
        return decider.device.joules(local.seconds, local.cpuSeconds, local.megahertz);
    }

    private String objectionToAll(List<Sample> evidence, Routes routes) {
        String reason = Seat.REASONS[Seat.CHEAP];
        for (int i = 0; i < evidence.size(); i++) {
            Sample sample = evidence.get(i);
            if (sample.cpuSeconds < decider.device.cheapSeconds || sample.request < 0 && isRepeatedWithRequest(sample, evidence)) {
                continue;
            }
            Offer offer = Offer.best(decider.device, routes, profile, sample, Math.max(0, sample.request), false);
            if (offer.radio != null && offer.joules < localJoules(sample)) {
                return null;
            }
            reason = offer.radio == null ? offer.objection : COSTS_LESS;
        }
        return reason;
    }

    private static boolean isRepeatedWithRequest(Sample sample, List<Sample> evidence) {
        for (Sample other : evidence) {
            if (other.request >= 0 && Sample.ratio(other.cpuSeconds, sample.cpuSeconds) < 2) {
                return true;
            }
        }
        return false;
    }

    private String weigh(List<Sample> evidence, Routes routes) throws StayLocal {
        Libraries.require(method.libraries);
        String objection = Initialisers.areSettled(method.starts) ? null : tryInitialisers(routes);
        if (objection != null) {
            return objection;
        }
        Request request = Request.gather(method, Dispatch.class.getClassLoader(), args);
        byte[] bytes = request.bytes();
        run.request = bytes.length;
        run.marshalSeconds = Clock.cpuSeconds() - beganCpu;
        Sample local = Profile.mean(evidence, run.request);
        if (local == null && bytes.length > Offer.WORTH_PACKING) {
            profile.tryPacking(bytes);
        }
        if (forced && local == null) {
            local = Profile.mean(evidence, -1);
        } else if (!forced && (local == null || evidence.size() < Profile.RUNS)) {
            return PROFILING;
        }
        Offer offer = Offer.best(decider.device, routes, profile, local != null ? local : run, run.request, forced);
        if (offer.radio == null) {
            return offer.objection;
        }
        return forced || offer.joules < localJoules(local) ? send(request, bytes, routes, offer, local) : COSTS_LESS;
    }

    /** An initialiser throws only once, and that is for the app to see. These do the same on both sides, so the server goes first. */
    private String tryInitialisers(Routes routes) throws StayLocal {
        Initialisers.require(method.awaits);
        Offer offer = Offer.best(decider.device, routes, profile, run, 0, forced);
        if (offer.radio == null) {
            return offer.objection;
        }
        try {
            exchange(new byte[0], routes, offer, null);
        } catch (StayLocal e) {
            return failExchange(offer.radio, e.getMessage());
        }
        Initialisers.settle(method.starts);
        return null;
    }

    private Link.Reply exchange(byte[] bytes, Routes routes, Offer offer, Sample local) throws StayLocal {
        double patience = 2 * offer.networkSeconds + (local == null ? UNKNOWN_PATIENCE_SECONDS : PATIENCE_SECONDS + 2 * local.seconds);
        int timeout = decider.timeoutMillis(patience);
        radioJoules += offer.radio.wakeJoules();
        offer.radio.begin();
        try {
            return Link.exchange(routes.server, offer.from, Built.secret(), decider.plan.build, method.id, bytes, offer.packed, timeout);
        } finally {
            offer.radio.end();
        }
    }

    private String failExchange(Radio radio, String reason) {
        boolean unreachable = UNREACHABLE.contains("|" + reason + "|");
        closes = forced && unreachable;
        return fail(unreachable ? radio.backoff : profile.backoff, reason);
    }

    private String send(Request request, byte[] bytes, Routes routes, Offer offer, Sample local) throws StayLocal {
        Radio radio = offer.radio;
        double sent = Clock.seconds();
        Link.Reply reply;
        try {
            reply = exchange(bytes, routes, offer, local);
        } catch (StayLocal e) {
            return failExchange(radio, e.getMessage());
        }
        double server = reply.serverNanos / 1e9;
        packingSeconds = offer.packed ? Offer.packingSeconds(profile, bytes.length, reply.bytes.length) : 0;
        radio.backoff.clear();
        radio.learn(reply.sent, reply.received, Clock.seconds() - sent - server - packingSeconds);
        radioJoules += radio.transferJoules(reply.sent, reply.received, server);
        request.apply(reply.bytes, this);
        applied = true;
        decider.ledger.remote(method.id, radio.name, offer.packed, reply.sent, reply.received);
        account(local);
        profile.backoff.clear();
        profile.addRemote(run.sizes, run.request, local, reply, offer.packed);
        decider.profilesChanged = true;
        return null;
    }

    private void account(Sample local) {
        seat.calm = 0;
        if (local == null) {
            strand.uncredited++;
            return;
        }
        double seconds = Clock.seconds() - began, cpu = Clock.cpuSeconds() - beganCpu;
        strand.creditWall += local.seconds - seconds;
        strand.creditCpu += local.cpuSeconds - cpu;
        double joules = radioJoules + decider.device.joules(seconds, cpu + packingSeconds, local.megahertz);
        decider.ledger.saved(method.id, local.seconds - seconds, localJoules(local) - joules);
    }

    void leave() {
        if (!timed) {
            if (!counted) {
                count(Seat.REASONS[Seat.NO_ROOM]);
            }
            return;
        }
        run.seconds = Math.max(0, run.seconds + Clock.seconds() + strand.creditWall);
        run.cpuSeconds = Math.max(0, run.cpuSeconds + Clock.cpuSeconds() + strand.creditCpu);
        boolean cheap = run.cpuSeconds < decider.device.cheapSeconds, fresh = !counted;
        if (fresh && cheap) {
            seat.counts[Seat.CHEAP]++;
        } else if (fresh) {
            count(PROFILING);
        }
        if (!cheap) {
            seat.calm = 0;
            profile.hasBeenCostly = true;
        } else if (!forced && seat.isCalmAfter(patience())) {
            seat.windowCpu = Clock.cpuSeconds();
            seat.skip(Seat.WINDOW, Seat.CHEAP);
        }
        // A method that has only ever been cheap needs no profile.
        if (uncredited == strand.uncredited && profile.hasBeenCostly && (cheap || Dispatch.hasRoom())) {
            keep(cheap);
        }
        decider.saver.standIn(strand);
    }

    private int patience() {
        return profile.hasBeenCostly && profile.isStillCostly(decider.device.cheapSeconds) ? Seat.LONG_PATIENCE : seat.patience;
    }

    private void keep(boolean cheap) {
        if (!cheap && decider.device.hasFrequencies()) {
            Object policy = Host.allowReads();
            try {
                run.megahertz = Clock.megahertz();
            } finally {
                Host.restore(policy);
            }
        }
        run.unixMillis = Clock.unixMillis();
        if (profile.add(run)) {
            decider.profilesChanged = true;
        }
    }
}
