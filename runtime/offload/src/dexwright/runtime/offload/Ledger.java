package dexwright.runtime.offload;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** This process's decisions, as the lines that docs/formats.md describes. Each line is a key and sums. */
final class Ledger {
    private static final int MOST_NOTES = 16, MOST_REASONS = 32, LONGEST_TEXT = 200;

    private final Map<String, long[]> sums = new TreeMap<String, long[]>();
    private final List<String> notes = new ArrayList<String>();
    private final List<Strand> strands = new ArrayList<Strand>();
    private final int[] reasons;

    Ledger(int methods) {
        reasons = new int[methods];
    }

    synchronized void watch(Strand strand) {
        strands.add(strand);
    }

    synchronized void note(String text) {
        if (notes.size() < MOST_NOTES && !notes.contains(text)) {
            notes.add(text);
        }
    }

    synchronized void local(int id, String reason) {
        String key = localKey(id, reason);
        add(sums, sums.containsKey(key) || reasons[id]++ < MOST_REASONS ? key : localKey(id, "another reason"), 1);
    }

    private static String localKey(int id, String reason) {
        return "local\t" + id + "\t" + field(reason);
    }

    synchronized void remote(int id, String radio, boolean packed, long sent, long received) {
        add(sums, "remote\t" + id + "\t" + field(radio) + (packed ? "\tcompressed" : "\tplain"), 1, sent, received);
    }

    /** Takes what one remote call saved, which may be less than nothing. */
    synchronized void saved(int id, double seconds, double joules) {
        add(sums, "saved\t" + id, 1, Math.round(1e9 * seconds), Math.round(1e9 * joules));
    }

    /** Takes what was spent on a call that then ran locally. */
    synchronized void lost(int id, double seconds, double joules) {
        add(sums, "lost\t" + id, 1, Math.round(1e9 * seconds), Math.round(1e9 * joules));
    }

    private static void add(Map<String, long[]> to, String key, long... values) {
        long[] old = to.get(key);
        for (int i = 0; old != null && i < values.length; i++) {
            values[i] += old[i];
        }
        to.put(key, values);
    }

    private static String field(String text) {
        char[] chars = text.substring(0, Math.min(text.length(), LONGEST_TEXT)).toCharArray();
        for (int i = 0; i < chars.length; i++) {
            chars[i] = chars[i] < ' ' ? ' ' : chars[i];
        }
        return new String(chars);
    }

    private static void addCounts(Map<String, long[]> to, Strand strand) {
        for (int id = 0; id < strand.seats.length; id++) {
            Seat seat = strand.seats[id];
            for (int why = 0; seat != null && why < seat.counts.length; why++) {
                if (seat.counts[why] > 0) {
                    add(to, localKey(id, Seat.REASONS[why]), seat.counts[why]);
                }
            }
        }
    }

    synchronized String lines() {
        for (int i = strands.size() - 1; i >= 0; i--) {
            if (!strands.get(i).thread.isAlive()) {
                addCounts(sums, strands.remove(i));
            }
        }
        Map<String, long[]> all = new TreeMap<String, long[]>(sums);
        for (Strand strand : strands) {
            addCounts(all, strand);
        }
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, long[]> line : all.entrySet()) {
            text.append(line.getKey());
            for (long value : line.getValue()) {
                text.append('\t').append(value);
            }
            text.append('\n');
        }
        for (String note : notes) {
            text.append("note\t").append(field(note)).append('\n');
        }
        return text.toString();
    }
}
