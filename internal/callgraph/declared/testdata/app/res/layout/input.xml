<EditText xmlns:android="http://schemas.android.com/apk/res/android" android:inputMethod="v.KeyListener" />
