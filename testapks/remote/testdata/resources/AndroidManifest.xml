<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.reader">
    <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="29"/>
    <application android:name="reader.App">
        <activity android:name="reader.Page"/>
        <activity android:name="reader.Skinned"/>
    </application>
</manifest>
