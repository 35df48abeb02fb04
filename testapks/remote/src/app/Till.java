package app;

import java.io.*;
import java.util.*;

/** Makes a call for each line of its input, and prints all its state, in which a write that is lost, repeated or partial shows. */
final class Till {
    private static String owner;
    private static long sales;
    private final int[] drawers = new int[4];
    private final List<String> receipts = new ArrayList<>();
    private Till last;
    private int total;

    private static native void checkpoint();

    /** A server never gets to the second sale. */
    long sellTwice(int price) {
        sell(price, 0);
        checkpoint();
        return sell(price + 1, 0);
    }

    /** Hoards as much as it is told, so that it can meet a server's limit. */
    long sell(int price, int megabytes) {
        sales++;
        total += price;
        byte[][] hoard = new byte[megabytes][];
        for (int i = 0; i < megabytes; i++) hoard[i] = new byte[1 << 20];
        drawers[price % drawers.length] += price;
        receipts.add(owner + price);
        if (receipts.size() > 3) receipts.remove(0);
        last = new Till();
        last.total = total;
        return hoard.length + sales;
    }

    @Override public String toString() {
        return owner + " " + sales + " " + total + " " + Arrays.toString(drawers) + " " + receipts + " " + (last == null ? 0 : last.total);
    }

    /** The first line is the owner, and the others are the arguments of sell or of sellTwice. */
    static void run() throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.loadLibrary("checkpoint");
        owner = in.readLine();
        Till till = new Till();
        for (String line; (line = in.readLine()) != null; ) {
            String[] words = line.split(" ");
            int price = Integer.parseInt(words[0]);
            System.out.println((words.length == 1 ? till.sellTwice(price) : till.sell(price, Integer.parseInt(words[1]))) + " " + till);
        }
    }

    private int count, doubled;
    private int[] tally = new int[1];

    /** Calls nothing, so that a full stack lets it run either whole or not at all. */
    int tick(int step) {
        for (int i = 0; i < step; i++) count++;
        doubled += 2 * step;
        tally[0] += step;
        return count;
    }

    private int returned, wrong;

    /** Fills the stack, and calls tick on the way back: at each of the last depths, and then ever more seldom. */
    private int descend() {
        int height;
        try {
            height = descend() + 1;
        } catch (StackOverflowError e) {
            height = 0;
        }
        if (height > 60 && height % 50 != 0) return height;
        try {
            int result = tick(1);
            if (result != ++returned) wrong++;
        } catch (StackOverflowError e) {
            // As in the original, the call did not begin.
        }
        if (count != returned || doubled != 2 * returned || tally[0] != returned) wrong++;
        return height;
    }

    static void runDeep() {
        // The first time, the runtime's classes are loaded on a full stack.
        for (int i = 0; i < 2; i++) {
            Till till = new Till();
            till.descend();
            System.out.println((till.returned > 0) + " " + till.wrong);
        }
    }
}
