<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" xmlns:app="http://schemas.android.com/apk/res-auto">
    <v.Custom android:onClick="direct" app:layoutManager="GridLayoutManager" app:layout_behavior="@string/behaviour" />
    <view class="v.Outer$Inner" android:onClick="@string/handler" android:text="no.Class" />
    <fragment android:name="v.Fragment" />
    <fragment android:name=".Relative" />
</LinearLayout>
