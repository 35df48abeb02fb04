<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="p.q">
    <uses-sdk android:minSdkVersion="28" />
    <queries>
        <provider android:name="another.App" android:authorities="another" />
    </queries>
    <instrumentation android:name=".Runner" android:targetPackage="p.q" />
    <application android:name=".App" android:backupAgent="@string/alias"
        android:appComponentFactory="p.q.Factory" android:zygotePreloadName=".Preload">
        <activity android:name=".Main">
            <meta-data android:name="lib.components:lib.Registrar" android:value="lib.First, lib.Second" />
        </activity>
        <activity-alias android:name=".NoClass" android:targetActivity=".Target" />
        <service android:name=".Service" />
        <receiver android:name="Receiver" />
        <provider android:name="other.Provider$Inner" android:authorities="p.q" />
        <meta-data android:name="version" android:value="1.2.3" />
    </application>
</manifest>
