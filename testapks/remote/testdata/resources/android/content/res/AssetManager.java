package android.content.res;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;

/** The assets of the app on the class path and one of the platform's, or those of another package. */
public final class AssetManager {
    private final boolean own;

    public AssetManager(boolean own) {
        this.own = own;
    }

    public InputStream open(String name) throws IOException {
        if (!own || name.equals("images/clock_font.png")) return new ByteArrayInputStream(new byte[] {'?'});
        try (InputStream in = ClassLoader.getSystemResourceAsStream("assets/" + name)) {
            if (in == null) throw new FileNotFoundException(name);
            byte[] data = new byte[in.available()];
            new DataInputStream(in).readFully(data);
            return new ByteArrayInputStream(data);
        }
    }

    public String[] list(String folder) {
        return folder.equals("books") ? new String[] {"Zebra.txt", "fox.txt", "old"} : new String[] {"clock_font.png", "logo.txt"};
    }
}
