package android.content.res;

import dexwright.runtime.standin.Packaged;
import java.io.InputStream;

/** Stands on the server for the app's resources, as far as they are the same in every configuration. */
public class Resources {
    public Resources() {
        throw Packaged.refuse("no stand-in for a new Resources");
    }

    public final AssetManager getAssets() {
        return (AssetManager) Packaged.answer(this, "getAssets");
    }

    public String getString(int id) {
        return getAssets().value("text/" + id);
    }

    public int getInteger(int id) {
        return Integer.parseInt(getAssets().value("int/" + id));
    }

    public boolean getBoolean(int id) {
        return getInteger(id) != 0;
    }

    public InputStream openRawResource(int id) {
        return new AssetManager.AssetInputStream(Packaged.file(getString(id)));
    }
}
