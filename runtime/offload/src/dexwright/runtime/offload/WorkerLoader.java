package dexwright.runtime.offload;

import dalvik.system.PathClassLoader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The class loader of one call: the app's extracted code, its packaged files and its native libraries. */
final class WorkerLoader extends PathClassLoader {
    private final ZipFile resources;
    /** A process can give a library to one loader only, and its memory outlives the call. */
    volatile boolean askedForLibrary;
    /** The phone has it, so code that went on without it may have taken another course. */
    volatile String missingLibrary;
    /** The call asked for a file that the server has not got as the phone has. */
    volatile boolean unsureOfResource;

    /** The worker's own dex is on the path only where libraries are to be loaded, since opening it takes time. */
    WorkerLoader(File folder, WorkerFramework framework, ZipFile resources, boolean withLibraries) {
        super(new File(folder, "code.zip") + (withLibraries ? File.pathSeparator + new File(folder, "worker.dex") : ""),
                new File(folder, "lib").getPath(), framework);
        this.resources = resources;
    }

    /** A library belongs to the loader of the class that asks for it, so each loader defines this class anew. */
    static final class Inside {
        static void load(String name) {
            System.loadLibrary(name);
        }
    }

    /** The name is a file's, such as libx.so. */
    void load(String library) throws Throwable {
        Method load = loadClass(Inside.class.getName()).getDeclaredMethod("load", String.class);
        load.setAccessible(true);
        try {
            load.invoke(null, library.substring("lib".length(), library.length() - ".so".length()));
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    @Override
    public String findLibrary(String name) {
        askedForLibrary = true;
        String path = super.findLibrary(name);
        // The server has tried each library, and marked those that do not load.
        if (path != null && !new File(path + ".unusable").exists()) return path;
        missingLibrary = System.mapLibraryName(name);
        return null;
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        ZipEntry entry = resources.getEntry(name);
        try {
            // The platform's files come first, and are not the same on every system.
            if (getParent().getResource(name) == null) {
                if (entry != null) return resources.getInputStream(entry);
                if (resources.getEntry("unsure/" + name) == null) return null;
            }
        } catch (IOException e) {
            // The phone can probably read its copy.
        }
        unsureOfResource = true;
        return null;
    }
}
