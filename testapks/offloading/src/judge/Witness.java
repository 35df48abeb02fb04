package judge;

import java.io.File;
import java.lang.reflect.Method;

/** Runs the main method of each class named, and prints those that did not make the file "touched". */
class Witness {
    public static void main(String[] classes) throws Exception {
        for (String name : classes) {
            Method main = Class.forName(name).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) new String[0]);
            if (!new File("touched").delete()) System.out.println(name);
        }
    }
}
