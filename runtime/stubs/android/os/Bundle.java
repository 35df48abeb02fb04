package android.os;

public final class Bundle {
    public void putCharSequence(String key, CharSequence value) {}
}
