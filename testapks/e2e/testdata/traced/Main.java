import android.system.Os;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;

public class Main {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "story":
                long start = System.nanoTime();
                Thread worker = new Thread(() -> Work.story(), "worker");
                worker.start();
                worker.join();
                System.out.println(Os.getpid() + " " + Work.tid + " " + start + " " + System.nanoTime() + " " + System.currentTimeMillis());
                break;
            case "many":
                Work.many(500000);
                break;
            case "threads":
                for (int i = 0; i < 300; i++) {
                    new Thread(() -> Work.many(1000)).start();
                }
                break;
            case "allocations":
                System.out.println(allocationsOfManyEvents());
                break;
            case "pauses":
                Work.step(0);
                Thread.sleep(1100);
                // While nothing is saved, events before and after a pause come together.
                java.lang.reflect.Field recording = Class.forName(args[1]).getDeclaredField("recording");
                recording.setAccessible(true);
                synchronized (recording.get(null)) {
                    for (int i = 0; i < 2; i++) {
                        long before = System.nanoTime();
                        Work.step(0);
                        System.out.println(before + " " + System.nanoTime());
                        Thread.sleep(i == 0 ? 1100 : 0);
                    }
                }
                break;
            case "overflow":
                try {
                    Work.dive();
                } catch (StackOverflowError expected) {
                    Work.many(1);
                }
                break;
            case "tests":
                java.lang.reflect.Method split = Class.forName(args[1]).getMethod("split", String.class, boolean.class);
                split.invoke(null, "T#first", true);
                Work.many(2);
                split.invoke(null, "T#discarded", true);
                Work.unused();
                split.invoke(null, "T#second", false);
                Work.step(1);
                split.invoke(null, null, true);
                Work.pause();
                break;
            default:
                Work.many(2);
                Work.die();
        }
    }

    /** Has ART count the objects that this thread allocates, once it has had its first events. */
    static int allocationsOfManyEvents() throws Exception {
        Class<?> debug = Class.forName("dalvik.system.VMDebug");
        java.lang.reflect.Method count = debug.getMethod("getAllocCount", int.class);
        Object[] objectsOfThisThread = {1 << 16};
        Work.many(1);
        debug.getMethod("startAllocCounting").invoke(null);
        int[] counts = new int[3];
        for (int i = 0; i < counts.length; i++) {
            Work.many(i == 2 ? 200000 : 0);
            counts[i] = (Integer) count.invoke(null, objectsOfThisThread);
        }
        // Asking may itself allocate.
        return counts[2] - counts[1] - (counts[1] - counts[0]);
    }
}

class Base {
    static native void inherited();
}

class Work extends Base {
    static int tid, total;

    static void story() {
        tid = Os.gettid();
        new File("/no/such/file").exists();
        try {
            outer();
        } catch (IOException expected) {
            pause();
        }
        try {
            inherited();
        } catch (UnsatisfiedLinkError expected) {
            total++;
        }
    }

    static void outer() throws IOException {
        new FileInputStream("/no/such/file").close();
    }

    static void pause() {
        try {
            Thread.sleep(50);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void step(int i) {
        total += i;
    }

    static void many(int n) {
        for (int i = 0; i < n; i++) {
            step(i);
        }
    }

    static void dive() {
        dive();
    }

    static void unused() {}

    /** Its last line never runs. */
    static void die() throws Exception {
        int pid = Os.getpid();
        Os.class.getMethod("kill", int.class, int.class).invoke(null, pid, 9);
        Thread.sleep(60000);
        total = -1;
    }
}
