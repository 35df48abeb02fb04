package dexwright.runtime.b0000000000000000;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Chooses a folder that adb can read, at a moment when the app may have no Context. docs/device.md has the reasons. */
final class Storage {
    private static final String NAME = "dexwright";
    private static final int UIDS_PER_USER = 100000;
    private static final int FIRST_ISOLATED_UID = 90000;
    /** Shared storage is mounted a little after the first unlock. */
    private static final long MOUNT_PATIENCE_MILLIS = 30000;

    private static File settled;
    private static boolean wasLocked;
    private static long lastLocked;
    private static Object context;
    private static boolean bare;

    private Storage() {}

    /** Returns a folder that exists: the same on every call, for as long as it can be made again. */
    static synchronized File folder() throws IOException {
        if (settled == null || !make(settled)) {
            settled = choose();
        }
        return settled;
    }

    /** Names a file that only the app's processes share, and that is no part of its data. Returns null outside an app. */
    static synchronized File privateFile(String name) throws IOException {
        int uid = uid();
        File home = uid < 0 || uid % UIDS_PER_USER >= FIRST_ISOLATED_UID ? null : home(temporary(), true);
        return home == null ? null : new File(demand(new File(home, "code_cache")), name);
    }

    private static File temporary() {
        return new File(System.getProperty("java.io.tmpdir", "."));
    }

    static File demand(File folder) throws IOException {
        if (!make(folder)) {
            throw new IOException("cannot make the folder " + folder);
        }
        return folder;
    }

    private static boolean make(File folder) {
        // Another process of the app may make it first.
        return (folder.mkdirs() || folder.isDirectory()) && folder.canWrite();
    }

    private static File choose() throws IOException {
        int uid = uid();
        if (uid % UIDS_PER_USER >= FIRST_ISOLATED_UID) {
            throw new IOException("an isolated process has no storage");
        }
        File temporary = temporary();
        File home = home(temporary, uid >= 0);
        if (home == null) {
            return demand(new File(temporary, NAME));
        }
        if (!make(new File(home, "cache"))) {
            wasLocked = true;
            lastLocked = RuntimeThread.nowMillis();
            throw new IOException("the app's storage is locked");
        }
        // adb reads the shared storage of the first user only.
        if (uid >= 0 && uid < UIDS_PER_USER) {
            File shared = shared(home.getName());
            if (shared != null) {
                return shared;
            }
            if (wasLocked && RuntimeThread.nowMillis() - lastLocked < MOUNT_PATIENCE_MILLIS) {
                throw new IOException("shared storage is not mounted yet");
            }
        }
        return demand(new File(home, "files/" + NAME));
    }

    /** Returns -1 on a bare runtime. */
    private static int uid() {
        try {
            return bare ? -1 : (Integer) Class.forName("android.os.Process").getMethod("myUid").invoke(null);
        } catch (Exception | LinkageError bareRuntime) {
            bare = bareRuntime instanceof ClassNotFoundException;
            return -1;
        }
    }

    /** Returns the app's private folder, which bears its package's name, or null outside an app. */
    private static File home(File temporary, boolean onAndroid) {
        // Android points java.io.tmpdir at the app's cache before any of its code runs, but the app may move it.
        File parent = temporary.getName().equals("cache") ? temporary.getParentFile() : null;
        if (!onAndroid || parent != null && parent.getPath().matches(".*/(data/data|user/\\d+)/[^/]+")) {
            return parent;
        }
        File cache = (File) ask("getCacheDir");
        return cache == null ? null : cache.getParentFile();
    }

    /** Returns a folder in the app's own part of shared storage, or null. */
    private static File shared(String packageName) {
        String root = System.getenv("EXTERNAL_STORAGE");
        if (root != null) {
            File folder = new File(root, "Android/media/" + packageName + "/" + NAME);
            if (new File(root).isDirectory() && make(folder)) {
                return folder;
            }
        }
        // Where the app may not make its folder, the system does that when a Context asks.
        File[] media = (File[]) ask("getExternalMediaDirs");
        File folder = media == null || media.length == 0 || media[0] == null ? null : new File(media[0], NAME);
        return folder != null && make(folder) ? folder : null;
    }

    /**
     * Calls a method of a Context of the framework's own class, and returns null if that fails. The app's Application
     * would not do: it may not exist yet, and may override the method.
     */
    private static Object ask(String method) {
        try {
            if (context == null) {
                Class<?> threadClass = Class.forName("android.app.ActivityThread");
                Object thread = threadClass.getMethod("currentActivityThread").invoke(null);
                Object app = field(field(thread, "mBoundApplication"), "info");
                Method create = Class.forName("android.app.ContextImpl")
                        .getDeclaredMethod("createAppContext", threadClass, Class.forName("android.app.LoadedApk"));
                create.setAccessible(true);
                context = create.invoke(null, thread, app);
            }
            return Class.forName("android.content.Context").getMethod(method).invoke(context);
        } catch (Exception | LinkageError unavailable) {
            return null;
        }
    }

    private static Object field(Object owner, String name) throws Exception {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
