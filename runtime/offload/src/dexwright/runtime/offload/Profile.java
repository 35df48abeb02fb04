package dexwright.runtime.offload;

import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/** What has been measured of one method. */
final class Profile {
    /** The local runs of a size before any call of that size is sent. The first is often slowed by loading and compiling. */
    static final int RUNS = 2;
    private static final int AVERAGED = 3;
    /** The server's time over the phone's CPU time, until a call shows it. */
    private static final double ASSUMED_SERVER_SHARE = 0.25;
    /** A time that is off by this factor is no longer noise. */
    private static final double DRIFT = 2;
    private static final int PACKING_TRIAL_BYTES = 1 << 15;

    final Planned method;
    final Backoff backoff = new Backoff();
    private Sizes sizes;
    private Samples samples;

    /** Compressed bytes over plain ones, and the CPU time of compressing a byte. They are assumed until measured. */
    double packedUp = 0.5, packedDown = 0.5, packSeconds = 5e-8;
    /** Whether a run has ever cost enough that sending it might pay. */
    volatile boolean hasBeenCostly;

    private final Learnt serverShare = new Learnt();
    private int surprises;

    Profile(Planned method) {
        this.method = method;
    }

    synchronized Sizes sizes() {
        if (sizes == null) {
            sizes = new Sizes(method);
        }
        return sizes;
    }

    /** The caller locks this profile. */
    Samples samples() {
        if (samples == null) {
            samples = new Samples(sizes().count());
        }
        return samples;
    }

    /** Returns the runs that speak for a call, oldest first: those of its size, or else one interpolated and given twice. */
    synchronized List<Sample> evidence(double[] at) {
        List<Sample> near = samples().near(at);
        Sample between = near.size() < RUNS ? samples.between(at) : null;
        if (between != null && (near.isEmpty() || Sample.ratio(between.cpuSeconds, near.get(0).cpuSeconds) < DRIFT)) {
            near.add(0, between);
            if (near.size() < RUNS) {
                near.add(between);
            }
        }
        return near;
    }

    /**
     * Returns the mean of the latest runs with a request of about this size, or null. Runs whose request was not made
     * count if they took about as long as the latest of those.
     */
    static Sample mean(List<Sample> evidence, double request) {
        Sample anchor = null, mean = null;
        for (Sample sample : evidence) {
            anchor = sample.sendsLike(request) ? sample : anchor;
        }
        for (int i = evidence.size() - 1, n = 0; anchor != null && i >= 0 && n < AVERAGED; i--) {
            Sample sample = evidence.get(i);
            if (sample.sendsLike(request) || sample.request < 0 && Sample.ratio(sample.cpuSeconds, anchor.cpuSeconds) < DRIFT) {
                mean = (mean == null ? sample : mean).towards(sample, 1.0 / ++n);
            }
        }
        return mean;
    }

    /** Takes a local run, and reports whether it told anything new. */
    synchronized boolean add(Sample run) {
        List<Sample> near = samples().near(run.sizes), like = new ArrayList<Sample>();
        boolean agrees = true;
        for (Sample old : near) {
            if (old.sendsLike(run.request) || run.request < 0) {
                like.add(old);
                agrees &= Sample.ratio(old.cpuSeconds, run.cpuSeconds) < 1.25 || like.size() < near.size() - AVERAGED + 1;
                run.reply = old.sendsLike(run.request) ? Math.max(run.reply, old.reply) : run.reply;
            }
        }
        if (agrees && like.size() >= RUNS) {
            return false;
        }
        Sample last = like.isEmpty() ? null : like.get(like.size() - 1);
        if (run.request < 0 && last != null && last.request >= 0 && Sample.ratio(last.cpuSeconds, run.cpuSeconds) < DRIFT) {
            // It is the same work, so it sends the same.
            run.request = last.request;
            run.reply = last.reply;
            run.marshalSeconds = last.marshalSeconds;
        }
        samples.add(run);
        return true;
    }

    synchronized double serverSeconds(Sample local) {
        return local.cpuSeconds * serverShare.or(ASSUMED_SERVER_SHARE);
    }

    synchronized void forgetServer() {
        serverShare.forget();
        backoff.clear();
    }

    /** Reports whether a costly run is among those kept. A first run that only loaded classes soon is not. */
    synchronized boolean isStillCostly(double cheapSeconds) {
        for (Sample sample : samples().all) {
            if (sample.cpuSeconds >= 4 * cheapSeconds) {
                return true;
            }
        }
        return false;
    }

    /** Takes a remote run. Two in a row at an unexpected speed mean that the work or the server has changed. */
    synchronized void addRemote(double[] at, double request, Sample expected, Link.Reply reply, boolean packed) {
        for (Sample sample : samples().near(at)) {
            sample.reply = sample.sendsLike(request) ? reply.bytes.length : sample.reply;
        }
        if (packed && reply.bytes.length > Link.OVERHEAD) {
            packedDown = Math.min(1, (double) reply.received / reply.bytes.length);
        }
        if (expected == null || expected.cpuSeconds <= 0) {
            return;
        }
        double seconds = reply.serverNanos / 1e9;
        boolean surprising = serverShare.isKnown() && Sample.ratio(seconds, serverSeconds(expected)) > DRIFT;
        surprises = surprising ? surprises + 1 : 0;
        if (surprises >= 2) {
            surprises = 0;
            samples.forget(at);
            serverShare.forget();
        } else if (!surprising) {
            serverShare.add(seconds / expected.cpuSeconds);
        }
    }

    /** Compresses a piece of a request, to learn what that costs and gains. */
    void tryPacking(byte[] request) {
        int length = Math.min(request.length, PACKING_TRIAL_BYTES);
        byte[] out = new byte[4096];
        double began = Clock.cpuSeconds();
        Deflater deflater = new Deflater();
        long packed = 0;
        try {
            deflater.setInput(request, (request.length - length) / 2, length);
            deflater.finish();
            while (!deflater.finished()) {
                packed += deflater.deflate(out);
            }
        } finally {
            deflater.end();
        }
        double seconds = Clock.cpuSeconds() - began;
        synchronized (this) {
            packedUp = Math.min(1, (double) packed / length);
            packSeconds = seconds / length;
        }
    }
}
