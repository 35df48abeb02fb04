package android.app;

import android.content.Intent;

public abstract class IntentService {
    public IntentService(String name) {}

    protected abstract void onHandleIntent(Intent intent);
}
