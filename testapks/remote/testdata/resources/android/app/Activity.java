package android.app;

public class Activity extends android.view.ContextThemeWrapper {}
