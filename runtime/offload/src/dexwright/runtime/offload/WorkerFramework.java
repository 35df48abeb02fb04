package dexwright.runtime.offload;

import dalvik.system.PathClassLoader;
import java.io.File;
import java.io.IOException;
import java.util.zip.ZipFile;

/** The parent of every call's loader: the platform, with stand-ins for the part of Android's framework that it lacks or cannot start. */
final class WorkerFramework extends PathClassLoader {
    private static final String WATCH = "dexwright.runtime.standin.Watch";

    private final ZipFile files, values;

    WorkerFramework(File folder, ZipFile files) throws IOException {
        super(new File(folder, "standins.dex").getPath(), Object.class.getClassLoader());
        this.files = files;
        values = new ZipFile(new File(folder, "values.zip"));
    }

    /** On a device the platform has contexts and resources too, but they work only in an app's process. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> found = super.loadClass(name, resolve);
        boolean replaced = StandIns.rootOf(found) != null || name.equals(StandIns.ASSETS + "$AssetInputStream");
        return replaced && found.getClassLoader() != this ? findClass(name) : found;
    }

    void begin(ClassLoader call) throws ReflectiveOperationException {
        // A handler on a full stack could not load the class.
        Class.forName(WATCH, true, call);
        loadClass(StandIns.PACKAGED).getMethod("begin", ZipFile.class, ZipFile.class).invoke(null, files, values);
    }

    /** Throws if the call asked a stand-in for something that it could not answer exactly, or caught an error of the server's. */
    void end() throws ReflectiveOperationException, StayLocal {
        String refusal = (String) loadClass(StandIns.PACKAGED).getMethod("end").invoke(null);
        Throwable caught = (Throwable) loadClass(WATCH).getMethod("take").invoke(null);
        if (refusal != null) throw new StayLocal(refusal);
        if (caught != null) Thrown.refuseServers(caught);
    }
}
