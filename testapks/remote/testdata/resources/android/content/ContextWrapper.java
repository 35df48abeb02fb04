package android.content;

import android.content.res.AssetManager;
import android.content.res.Resources;

public class ContextWrapper extends Context {
    private Context base;

    public void attachBaseContext(Context context) {
        base = context;
    }

    public Context getBaseContext() {
        return base;
    }

    @Override
    public AssetManager getAssets() {
        return base.getAssets();
    }

    @Override
    public Resources getResources() {
        return base.getResources();
    }

    @Override
    public Context getApplicationContext() {
        return base.getApplicationContext();
    }

    @Override
    public String getPackageName() {
        return base.getPackageName();
    }
}
