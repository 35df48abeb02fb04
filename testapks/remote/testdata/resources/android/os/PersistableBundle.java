package android.os;

/** On Android it implements a hidden interface from outside android.*, which its stand-in needs too. */
public final class PersistableBundle {}
