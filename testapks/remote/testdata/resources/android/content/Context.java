package android.content;

import android.content.res.AssetManager;
import android.content.res.Resources;

public abstract class Context {
    public abstract AssetManager getAssets();

    public abstract Resources getResources();

    public abstract Context getApplicationContext();

    public abstract String getPackageName();

    public final String getString(int id) {
        return getResources().getString(id);
    }
}
