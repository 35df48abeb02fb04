package androidx.test.internal.runner.listener;

import android.os.Bundle;
import java.io.PrintStream;
import org.junit.runner.Result;
import org.junit.runner.notification.RunListener;

/** Stands for AndroidX Test's class, which needs more of Android than artrun has. */
public abstract class InstrumentationRunListener extends RunListener {
    public void instrumentationRunFinished(PrintStream summary, Bundle results, Result result) {}
}
