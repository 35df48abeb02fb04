<menu xmlns:android="http://schemas.android.com/apk/res/android">
    <item android:title="v.Title" android:actionProviderClass="v.ActionProvider" />
    <item android:actionViewClass="v.ActionView" />
</menu>
