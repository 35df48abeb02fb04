package android.graphics;

public abstract class Canvas {
    public native void drawColor(int color);
}
