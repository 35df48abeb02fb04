package dexwright.runtime.offload;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes calls as a prologue does: Script PLAN STEP... Each call prints a letter: L for local, R for remote, Z for remote
 * and compressed, B for remote from a given address, F for local after a failure.
 */
public final class Script {
    private static double share = 0.25;
    private static Thread main;
    private static String shape = "";

    private int depth;

    public static void main(final String[] args) throws Exception {
        Built.text = new String(Files.readAllBytes(Paths.get(args[0])), "UTF-8");
        if (args[1].equals("main")) {
            run(args, 2);
            return;
        }
        final Thread main = Thread.currentThread();
        Thread worker = new Thread() {
            @Override
            public void run() {
                Script.main = main;
                Script.run(args, 1);
            }
        };
        worker.start();
        if (!args[1].equals("late")) {
            worker.join();
        }
    }

    static void run(String[] steps, int first) {
        for (int i = first; i < steps.length; i++) {
            try {
                step(steps[i].split(" ", -1), steps[i].substring(steps[i].indexOf(' ') + 1));
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private static void step(String[] words, String rest) throws InterruptedException {
        switch (words[0]) {
            case "call": System.out.print(call(0, Integer.parseInt(words[1]), Double.parseDouble(words[2]))); break;
            case "other": System.out.print(call(1, 0, Double.parseDouble(rest))); break;
            case "outer": outer(Integer.parseInt(words[1]), Double.parseDouble(words[2])); break;
            case "recurse": recurse(Integer.parseInt(rest)); break;
            case "threads": threads(Integer.parseInt(words[1]), Integer.parseInt(words[2])); break;
            case "wait": Clock.now += Double.parseDouble(rest); break;
            case "bytes": Request.size = Integer.parseInt(rest); break;
            case "zeros": Request.zeros = true; break;
            case "unsendable": Request.unsendable = Integer.parseInt(rest); break;
            case "mhz": Clock.megahertz = Double.parseDouble(rest); break;
            case "share": share = Double.parseDouble(rest); break;
            case "fail": Link.failure = rest; break;
            case "set": System.setProperty("dexwright." + words[1], words[2]); break;
            case "timeout": System.out.print("(" + Link.timeout + ")"); break;
            case "readings": System.out.print(Clock.readings); break;
            case "interrupt": Thread.currentThread().interrupt(); break;
            case "interrupted": System.out.print(Thread.interrupted()); break;
            case "shape": shape = rest; break;
            case "late": main.join(); Thread.sleep(100); break;
            case "exit": System.exit(0); break;
            default: throw new AssertionError(words[0]);
        }
    }

    private static boolean sent(Call call, int argument, double seconds) {
        Link.used = "L";
        Link.serverSeconds = share * seconds;
        if (call == null || call.args == null) {
            return false;
        }
        call.args[0] = shaped(argument);
        return Dispatch.attempt(call);
    }

    /** Returns an argument of a size. */
    private static Object shaped(int size) {
        switch (shape) {
            case "array": return new long[size];
            case "list": return new java.util.ArrayList<>(java.util.Arrays.asList(new Object[size]));
            case "field":
                Script holder = new Script();
                holder.depth = size;
                return holder;
            default: return size;
        }
    }

    private static void leave(Call call) {
        if (call != null) {
            Dispatch.leave(call);
        }
    }

    static String call(int id, int argument, double seconds) {
        Call call = Dispatch.enter(id);
        if (!sent(call, argument, seconds)) {
            Clock.work(seconds);
            leave(call);
        }
        return Link.used;
    }

    /** Method 1 calls method 0 several times. */
    private static void outer(int times, double seconds) {
        Call call = Dispatch.enter(1);
        boolean sent = sent(call, 0, times * seconds);
        System.out.print(Link.used + "[");
        if (!sent) {
            for (int i = 0; i < times; i++) {
                System.out.print(call(0, 0, seconds));
            }
            leave(call);
        }
        System.out.print("]");
    }

    private static void recurse(int depth) {
        Call call = Dispatch.enter(0);
        if (!sent(call, depth, 0)) {
            for (int i = 0; i < 2 && depth > 0; i++) {
                recurse(depth - 1);
            }
            leave(call);
        }
    }

    /** Prints how many calls of no cost the threads made. */
    private static void threads(int count, final int calls) throws InterruptedException {
        final AtomicInteger made = new AtomicInteger();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = new Thread() {
                @Override
                public void run() {
                    for (int n = 0; n < calls; n++) {
                        call(0, n, 0);
                    }
                    made.addAndGet(calls);
                }
            };
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.print(made + " ");
    }
}
