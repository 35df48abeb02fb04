package dexwright.runtime;

import org.junit.runner.Description;
import org.junit.runner.Result;
import org.junit.runner.notification.RunListener;

/**
 * Gives each test a recording of its own, and saves when the last has ended. It suits any runner of JUnit 4, but
 * {@link TestListener} saves later. Only a runner refers to either, so an app needs no JUnit.
 */
public final class JUnitListener extends RunListener {
    @Override
    public void testRunStarted(Description all) {
        Dexwright.noteCall();
        Thread.UncaughtExceptionHandler next = Thread.getDefaultUncaughtExceptionHandler();
        if (next != null) {
            Thread.setDefaultUncaughtExceptionHandler(new DeliverOnCrash(next));
        }
    }

    @Override
    public void testStarted(Description test) {
        String method = test.getMethodName();
        Dexwright.split(method == null ? test.getClassName() : test.getClassName() + "#" + method);
    }

    @Override
    public void testFinished(Description test) {
        Dexwright.split(null);
    }

    @Override
    public void testRunFinished(Result result) {
        deliver();
    }

    /** Saves, and exports too if Gradle or a device farm has said that it fetches a test's output files. */
    static void deliver() {
        String folder = argument("additionalTestOutputDir");
        if (Boolean.parseBoolean(argument("useTestStorageService"))) {
            Dexwright.export();
        } else if (folder != null) {
            // AndroidX Test's own storage makes no subfolder there before version 1.7 of its monitor.
            Dexwright.exportTo(folder + "/dexwright");
        } else {
            Dexwright.save();
        }
    }

    private static String argument(String name) {
        try {
            Object arguments = Class.forName("androidx.test.platform.app.InstrumentationRegistry").getMethod("getArguments").invoke(null);
            return (String) arguments.getClass().getMethod("getString", String.class).invoke(arguments, name);
        } catch (Exception | LinkageError anotherRunner) {
            return null;
        }
    }

    /** A crash ends the run without a word to its listeners, and Android then stops the app's other processes. */
    private static final class DeliverOnCrash implements Thread.UncaughtExceptionHandler {
        private final Thread.UncaughtExceptionHandler next;

        DeliverOnCrash(Thread.UncaughtExceptionHandler next) {
            this.next = next;
        }

        @Override
        public void uncaughtException(Thread thread, Throwable uncaught) {
            try {
                deliver();
            } catch (Throwable ignored) {
                // The app's crash must be reported as it would have been.
            }
            next.uncaughtException(thread, uncaught);
        }
    }
}
