package dexwright.runtime.offload;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A method's latest local runs, oldest first, and which of them speak for a new call. Its owner locks. */
final class Samples {
    static final int MOST = 32;
    private static final int MOST_ALIKE = 3;
    private static final long LIFE_MILLIS = 24 * 3600 * 1000L;
    /** Between two runs that differ more than this, a cost is measured and not guessed. */
    private static final double WIDEST_GAP = 4;

    final List<Sample> all = new ArrayList<Sample>();
    /** For each size, the range within which it has been seen to make no difference, as with a seed. It may be empty. */
    private final double[] freeFrom, freeTo;
    private boolean changed = true;

    Samples(int sizes) {
        freeFrom = new double[sizes];
        freeTo = new double[sizes];
    }

    void add(Sample sample) {
        List<Sample> group = new ArrayList<Sample>();
        for (Sample old : all) {
            // Every size counts here: runs that differ in one are the evidence on whether it matters.
            if (old.sendsLike(sample.request) && isAlike(old, sample.sizes, false)) {
                group.add(old);
            }
        }
        if (group.size() >= MOST_ALIKE || all.size() >= MOST) {
            all.remove(group.size() >= MOST_ALIKE ? group.get(0) : leastMissed());
        }
        all.add(sample);
        changed = true;
    }

    /** Returns the oldest of the runs under a millisecond, which cost nothing to take again, or else the oldest. */
    private Sample leastMissed() {
        for (Sample old : all.subList(0, all.size() - MOST_ALIKE)) {
            if (old.cpuSeconds < 1e-3) {
                return old;
            }
        }
        return all.get(0);
    }

    void forget(double[] sizes) {
        changed |= all.removeAll(near(sizes));
    }

    /** Returns the runs whose sizes are like these, oldest first. */
    List<Sample> near(double[] sizes) {
        long now = Clock.unixMillis();
        List<Sample> near = new ArrayList<Sample>();
        for (int i = all.size() - 1; i >= 0; i--) {
            if (Math.abs(now - all.get(i).unixMillis) > LIFE_MILLIS) {
                all.remove(i);
                changed = true;
            }
        }
        if (changed) {
            findFreeSizes();
            changed = false;
        }
        for (Sample sample : all) {
            if (isAlike(sample, sizes, true)) {
                near.add(sample);
            }
        }
        return near;
    }

    private boolean isAlike(Sample sample, double[] sizes, boolean butForFree) {
        for (int i = 0; i < sizes.length; i++) {
            if (!Sample.alike(sample.sizes[i], sizes[i]) && !(butForFree && isFree(i, sizes[i]))) {
                return false;
            }
        }
        return true;
    }

    private boolean isFree(int i, double size) {
        return size >= freeFrom[i] && size <= freeTo[i];
    }

    /** Interpolates between the closest runs below and above in every size that matters, or returns null. */
    Sample between(double[] sizes) {
        Sample below = null, above = null;
        double toBelow = Double.MAX_VALUE, toAbove = Double.MAX_VALUE;
        for (Sample sample : all) {
            double less = 0, more = 0;
            for (int i = 0; i < sizes.length; i++) {
                double step = isFree(i, sizes[i]) ? 0 : (sample.sizes[i] - sizes[i]) / (sizes[i] + 1);
                less += Math.max(0, -step);
                more += Math.max(0, step);
            }
            if (more == 0 && less > 0 && less <= toBelow) {
                below = sample;
                toBelow = less;
            } else if (less == 0 && more > 0 && more <= toAbove) {
                above = sample;
                toAbove = more;
            }
        }
        if (below == null || above == null || Sample.ratio(below.cpuSeconds, above.cpuSeconds) > WIDEST_GAP) {
            return null;
        }
        return below.towards(above, toBelow / (toBelow + toAbove));
    }

    /** A size is free if it has varied, and a run's nearest neighbours foretell its time as well without it. */
    private void findFreeSizes() {
        int n = all.size();
        double[][] distances = null;
        for (int size = 0; size < freeFrom.length; size++) {
            freeFrom[size] = Double.MAX_VALUE;
            freeTo[size] = -1;
            Set<Double> values = new HashSet<Double>();
            double least = Double.MAX_VALUE, most = 0;
            for (Sample sample : all) {
                values.add(sample.sizes[size]);
                least = Math.min(least, sample.sizes[size]);
                most = Math.max(most, sample.sizes[size]);
            }
            if (values.size() < 3) {
                continue;
            }
            if (distances == null) {
                distances = new double[n][n];
                for (int each = 0; each < freeFrom.length; each++) {
                    distances = with(distances, each, 1);
                }
            }
            double[][] without = with(distances, size, -1);
            if (error(without) <= error(distances) + 0.05) {
                distances = without;
                freeFrom[size] = Math.max(least / 2, least - (most - least));
                freeTo[size] = most + (most - least);
            }
        }
    }

    /** Returns the distances between runs, with one size's part added or taken away. */
    private double[][] with(double[][] distances, int size, int sign) {
        int n = all.size();
        double[] logs = new double[n];
        double[][] sums = new double[n][n];
        for (int a = 0; a < n; a++) {
            logs[a] = Math.log1p(all.get(a).sizes[size]);
            for (int b = 0; b < a; b++) {
                sums[a][b] = sums[b][a] = distances[a][b] + sign * Math.abs(logs[a] - logs[b]);
            }
        }
        return sums;
    }

    /** Returns the mean difference in the logarithm of CPU time between a run and those nearest to it. */
    private double error(double[][] distances) {
        final double tie = 1e-9;
        int n = all.size();
        double[] logs = new double[n];
        for (int a = 0; a < n; a++) {
            logs[a] = Math.log(Sample.ratio(all.get(a).cpuSeconds, 0));
        }
        double total = 0;
        for (int a = 0; a < n; a++) {
            double nearest = Double.MAX_VALUE, sum = 0, count = 0;
            for (int b = 0; b < n; b++) {
                if (b != a && distances[a][b] < nearest - tie) {
                    nearest = distances[a][b];
                    sum = count = 0;
                }
                if (b != a && distances[a][b] <= nearest + tie) {
                    sum += Math.abs(logs[a] - logs[b]);
                    count++;
                }
            }
            total += sum / count;
        }
        return total / n;
    }
}
