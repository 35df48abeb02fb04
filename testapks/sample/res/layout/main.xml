<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent"
    android:layout_height="match_parent"
    android:orientation="vertical"
    android:padding="16dp">

    <EditText
        android:id="@+id/formula"
        android:layout_width="match_parent"
        android:layout_height="wrap_content"
        android:hint="@string/formula_hint"
        android:inputType="text"
        android:text="@string/formula" />

    <Button
        android:layout_width="match_parent"
        android:layout_height="wrap_content"
        android:onClick="onEvaluate"
        android:text="@string/evaluate" />

    <Button
        android:id="@+id/count_primes"
        android:layout_width="match_parent"
        android:layout_height="wrap_content"
        android:text="@string/count_primes" />

    <TextView
        android:id="@+id/result"
        android:layout_width="match_parent"
        android:layout_height="wrap_content" />

    <com.example.sample.Meter
        android:layout_width="match_parent"
        android:layout_height="4dp" />
</LinearLayout>
