import java.lang.reflect.Method;

public class NativeServer {
    public static void main(String[] args) throws Exception {
        Method plus = Class.forName("Native").getDeclaredMethod("plus", int.class);
        plus.setAccessible(true);
        System.out.println(plus.invoke(null, 2));
    }
}
