<set xmlns:android="http://schemas.android.com/apk/res/android">
    <objectAnimator android:propertyName="speed" />
    <objectAnimator android:propertyXName="left" android:propertyYName="top" />
</set>
