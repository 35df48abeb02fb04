package dexwright.runtime.b0000000000000000;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import android.app.Application;
import android.app.Instrumentation;
import android.content.Context;
import android.os.Bundle;
import android.os.Parcel;
import androidx.test.internal.runner.TestExecutor;
import androidx.test.platform.app.InstrumentationRegistry;
import androidx.test.platform.io.FileTestStorage;
import androidx.test.platform.io.PlatformTestStorage;
import androidx.test.platform.io.PlatformTestStorageRegistry;
import dexwright.runtime.Dexwright;
import dexwright.runtime.TestListener;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowEnvironment;
import org.robolectric.shadows.ShadowProcess;
import org.robolectric.util.ReflectionHelpers;

/** Runs the runtime against Android's own framework classes, and AndroidX Test's. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 35, manifest = Config.NONE, application = FrameworkTest.App.class, shadows = FrameworkTest.FilledBuild.class)
public class FrameworkTest {
    /** Notices if the runtime calls it. */
    public static class App extends Application {
        boolean called;

        @Override
        public File[] getExternalMediaDirs() {
            called = true;
            return new File[0];
        }

        @Override
        public File getCacheDir() {
            called = true;
            return super.getCacheDir();
        }
    }

    /** Fills in what instrumenting would. */
    @Implements(Build.class)
    public static class FilledBuild {
        @Implementation
        protected static String id() {
            return "000102030405060708090a0b0c0d0e0f";
        }

        @Implementation
        protected static int mode() {
            return Build.PATHS;
        }
    }

    @Rule
    public final TemporaryFolder scratch = new TemporaryFolder();

    private App app;
    private Context base;
    private Thread.UncaughtExceptionHandler handler;

    @Before
    public void startProcess() {
        app = (App) RuntimeEnvironment.getApplication();
        app.called = false;
        base = app.getBaseContext();
        // handleBindApplication sets this before any of the app's code runs. Robolectric does not.
        Object bound = ReflectionHelpers.getField(RuntimeEnvironment.getActivityThread(), "mBoundApplication");
        ReflectionHelpers.setField(bound, "info", ReflectionHelpers.getField(base, "mPackageInfo"));
        ShadowProcess.setUid(10123);
        ReflectionHelpers.setStaticField(Storage.class, "settled", null);
        ReflectionHelpers.setStaticField(Storage.class, "context", null);
        handler = Thread.getDefaultUncaughtExceptionHandler();
    }

    @After
    public void endProcess() {
        Thread.setDefaultUncaughtExceptionHandler(handler);
        Dexwright.reset();
        assertFalse("the runtime called the app", app.called);
    }

    @Test
    @SuppressWarnings("deprecation")
    public void theSystemSuppliesTheMediaFolder() throws IOException {
        ShadowEnvironment.addExternalDir("emulated");
        File folder = Platform.newFile(null).getParentFile();
        assertEquals(new File(base.getExternalMediaDirs()[0], "dexwright"), folder);
        assertTrue(folder.getPath(), folder.getPath().endsWith("/Android/media/" + app.getPackageName() + "/dexwright"));
    }

    @Test
    public void anotherUserGetsPrivateStorage() throws IOException {
        ShadowEnvironment.addExternalDir("emulated");
        ShadowProcess.setUid(1010123);
        assertEquals(new File(base.getFilesDir(), "dexwright"), Platform.newFile(null).getParentFile());
    }

    @Test
    public void anIsolatedProcessHasNoStorage() {
        ShadowProcess.setUid(99001);
        assertTrue(android.os.Process.isIsolated());
        assertThrows(IOException.class, () -> Platform.newFile(null));
    }

    /** Starts the runtime under a runner with an output folder, and returns the counters. */
    private int[][] startRunner(boolean useService) {
        Bundle arguments = new Bundle();
        arguments.putString("additionalTestOutputDir", scratch.getRoot().getPath());
        arguments.putString("useTestStorageService", String.valueOf(useService));
        Instrumentation instrumentation = InstrumentationRegistry.getInstrumentation();
        InstrumentationRegistry.registerInstance(instrumentation, arguments);
        // The second is how the storage of files was before version 1.7.
        PlatformTestStorageRegistry.registerInstance(useService ? new FileTestStorage() : (PlatformTestStorage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {PlatformTestStorage.class},
                (storage, method, values) -> new FileOutputStream(new File(scratch.getRoot(), (String) values[0]))));
        int[][] banks = Recorder.allocate(new int[] {1});
        Recorder.start();
        return banks;
    }

    /** Starts a test, which counts once. */
    private TestListener startTest(String name, boolean useService) {
        int[][] banks = startRunner(useService);
        TestListener listener = new TestListener();
        listener.testRunStarted(Description.EMPTY);
        listener.testStarted(Description.createTestDescription("a.B", name));
        banks[0][0]++;
        return listener;
    }

    private void assertExportedOnce(String label) throws IOException {
        int found = 0;
        for (File copy : new File(scratch.getRoot(), "dexwright").listFiles()) {
            byte[] content = Files.readAllBytes(copy.toPath());
            assertArrayEquals(Files.readAllBytes(new File(Storage.folder(), copy.getName()).toPath()), content);
            found += new String(content, StandardCharsets.ISO_8859_1).contains(label) ? 1 : 0;
        }
        assertEquals(1, found);
    }

    @Test
    public void theListenerExportsAtTheEnd() throws IOException {
        TestListener listener = startTest("passes", false);
        listener.testFinished(Description.EMPTY);
        listener.testRunFinished(new Result());
        assertExportedOnce("a.B#passes");
    }

    public static class Passing {
        @Test
        public void passes() {}
    }

    @Test
    public void sendingTheResultsSavesWhatRanAfterTheListeners() throws IOException {
        int[][] banks = startRunner(false);
        Bundle results = new TestExecutor.Builder(InstrumentationRegistry.getInstrumentation())
                .addRunListener(new TestListener()).build().execute(Request.aClass(Passing.class));
        File[] copies = new File(scratch.getRoot(), "dexwright").listFiles();
        for (File copy : copies) {
            assertTrue(copy.setLastModified(0));
        }
        banks[0][0] += 99;

        Parcel parcel = Parcel.obtain();
        results.writeToParcel(parcel, 0);
        parcel.setDataPosition(0);
        assertEquals(String.class, parcel.readBundle().getCharSequence("dexwright").getClass());
        int found = 0;
        for (File copy : new File(scratch.getRoot(), "dexwright").listFiles()) {
            // A recording ends with its last counter's total.
            byte[] content = Files.readAllBytes(copy.toPath());
            found += content[content.length - 1] == 99 ? 1 : 0;
        }
        assertEquals(1, found);
        assertExportedOnce("Passing#passes");
        for (File copy : copies) {
            assertEquals("a finished recording was copied again", 0, copy.lastModified());
        }
    }

    @Test
    public void theListenerExportsOnACrash() throws IOException {
        Throwable[] reported = new Throwable[1];
        Thread.setDefaultUncaughtExceptionHandler((thread, uncaught) -> reported[0] = uncaught);
        startTest("crashes", true);
        Throwable crash = new IllegalStateException();
        Thread.getDefaultUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), crash);
        assertEquals(crash, reported[0]);
        assertExportedOnce("a.B#crashes");
    }
}
