package android.content.res;

import java.io.InputStream;

/** What res/ holds for a phone that is set to German. */
public class Resources {
    private final AssetManager assets;

    public Resources(AssetManager assets) {
        this.assets = assets;
    }

    public final AssetManager getAssets() {
        return assets;
    }

    public String getString(int id) {
        return id == 0x7f010000 ? "B\u00fccher & Co" : "Hallo";
    }

    public CharSequence getText(int id) {
        return getString(id);
    }

    public int getInteger(int id) {
        return -12;
    }

    public boolean getBoolean(int id) {
        return true;
    }

    public InputStream openRawResource(int id) {
        return ClassLoader.getSystemResourceAsStream("res/raw/table.txt");
    }
}
