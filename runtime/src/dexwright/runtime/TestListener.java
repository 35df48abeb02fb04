package dexwright.runtime;

import android.os.Bundle;
import androidx.test.internal.runner.listener.InstrumentationRunListener;
import java.io.PrintStream;
import org.junit.runner.Description;
import org.junit.runner.Result;

/**
 * Does what {@link JUnitListener} does, and saves again at the last moment before Android stops the app.
 * AndroidJUnitRunner loads it for {@code -e listener dexwright.runtime.TestListener}.
 */
public final class TestListener extends InstrumentationRunListener {
    private final JUnitListener junit = new JUnitListener();

    @Override
    public void testRunStarted(Description all) {
        junit.testRunStarted(all);
    }

    @Override
    public void testStarted(Description test) {
        junit.testStarted(test);
    }

    @Override
    public void testFinished(Description test) {
        junit.testFinished(test);
    }

    @Override
    public void testRunFinished(Result result) {
        junit.testRunFinished(result);
    }

    @Override
    public void instrumentationRunFinished(PrintStream summary, Bundle results, Result result) {
        results.putCharSequence("dexwright", new LastWord());
    }

    /**
     * Saves when it is read. After its listeners the runner still closes activities, and has no hook for later. But it
     * ends by sending its results to Android, which has to read this text for that, and passes it on as a plain string.
     */
    private static final class LastWord implements CharSequence {
        private static final String TEXT = "finished";

        @Override
        public String toString() {
            JUnitListener.deliver();
            return TEXT;
        }

        @Override
        public int length() {
            return TEXT.length();
        }

        @Override
        public char charAt(int index) {
            return TEXT.charAt(index);
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return TEXT.subSequence(start, end);
        }
    }
}
