import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import org.codehaus.mojo.animal_sniffer.Clazz;
import org.codehaus.mojo.animal_sniffer.SignatureChecker;

/** Takes a file of Animal Sniffer's signatures, and members as a dex file names them. Prints those that the file lacks. */
public final class Lacking {
    private Lacking() {}

    public static void main(String[] args) throws IOException {
        Map<String, Clazz> classes;
        try (InputStream in = new FileInputStream(args[0])) {
            classes = SignatureChecker.loadClasses(in);
        }
        for (String member : Arrays.copyOfRange(args, 1, args.length)) {
            String[] parts = member.substring(1).split(";->");
            if (!has(classes, parts[0], parts[1].replace(':', '#'))) System.out.println(member);
        }
    }

    private static boolean has(Map<String, Clazz> classes, String name, String signature) {
        Clazz found = classes.get(name);
        if (found == null) return false;
        if (found.getSignatures().contains(signature)) return true;
        if (signature.startsWith("<init>")) return false;
        return has(classes, found.getSuperClass(), signature)
                || Arrays.stream(found.getSuperInterfaces()).anyMatch(parent -> has(classes, parent, signature));
    }
}
