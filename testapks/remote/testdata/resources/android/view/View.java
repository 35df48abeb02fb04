package android.view;

public class View {
    public interface OnClickListener {
        void onClick(View view);
    }
}
