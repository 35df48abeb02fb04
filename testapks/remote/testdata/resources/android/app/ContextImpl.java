package android.app;

import android.content.Context;
import android.content.res.AssetManager;
import android.content.res.Resources;

public class ContextImpl extends Context {
    private final String name;
    private final Resources resources;
    private final Context application;

    public static Context of(String name, Context application) {
        return new ContextImpl(name, application);
    }

    private ContextImpl(String name, Context application) {
        this.name = name;
        this.application = application;
        resources = new Resources(new AssetManager(name.equals("org.reader")));
    }

    @Override
    public AssetManager getAssets() {
        return resources.getAssets();
    }

    @Override
    public Resources getResources() {
        return resources;
    }

    @Override
    public Context getApplicationContext() {
        return application;
    }

    @Override
    public String getPackageName() {
        return name;
    }
}
