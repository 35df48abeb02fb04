<PreferenceScreen xmlns:android="http://schemas.android.com/apk/res/android" android:fragment="v.Settings" />
