package android.content;

import android.content.res.AssetManager;
import android.content.res.Resources;
import dexwright.runtime.standin.Packaged;

/** Stands on the server for one of the phone's contexts. The server adds its subclasses, and methods that refuse. */
public class Context {
    public Context() {
        throw Packaged.refuse("no stand-in for a new Context");
    }

    public AssetManager getAssets() {
        return (AssetManager) Packaged.answer(this, "getAssets");
    }

    public Resources getResources() {
        return (Resources) Packaged.answer(this, "getResources");
    }

    public Context getApplicationContext() {
        return (Context) Packaged.answer(this, "getApplicationContext");
    }

    public String getPackageName() {
        return (String) Packaged.answer(this, "getPackageName");
    }

    public final String getString(int id) {
        return getResources().getString(id);
    }
}
