package android.content;

public abstract class ContentValues {}
