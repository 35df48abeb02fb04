package android.widget;

public class TextView extends android.view.View {}
