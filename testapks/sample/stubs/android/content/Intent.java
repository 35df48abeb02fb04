package android.content;

public abstract class Intent {
    public native int getIntExtra(String name, int absent);

    public native String getStringExtra(String name);
}
