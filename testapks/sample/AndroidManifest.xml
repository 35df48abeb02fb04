<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    package="com.example.sample"
    android:versionCode="1"
    android:versionName="1.0">

    <uses-sdk android:minSdkVersion="21" android:targetSdkVersion="34" />

    <application
        android:name=".SampleApplication"
        android:debuggable="true"
        android:label="@string/app_name">
        <activity android:name=".MainActivity" android:exported="true">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
        <service android:name=".SieveService" android:exported="false" />
        <receiver android:name="FormulaReceiver" android:exported="false" />
        <provider
            android:name="com.example.sample.EmptyProvider"
            android:authorities="com.example.sample"
            android:exported="false" />
    </application>
</manifest>
