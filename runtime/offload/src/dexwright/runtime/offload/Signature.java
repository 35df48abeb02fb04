package dexwright.runtime.offload;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A planned method's name, taken apart. */
final class Signature {
    final Class<?> owner, result;
    final String name;
    /** The types of the receiver, if there is one, and of the parameters. */
    final Class<?>[] frame;
    /** The index in the frame of the first parameter. */
    final int first;

    Signature(Planned method, Classes classes) throws ClassNotFoundException {
        String full = method.name;
        int arrow = full.indexOf("->"), at = full.indexOf('(', arrow);
        owner = classes.described(full.substring(0, arrow));
        name = full.substring(arrow + 2, at++);
        List<Class<?>> types = new ArrayList<>();
        if (!method.isStatic) types.add(owner);
        first = types.size();
        for (int end; full.charAt(at) != ')'; at = end) {
            end = Classes.endOfDescriptor(full, at);
            types.add(classes.described(full.substring(at, end)));
        }
        frame = types.toArray(new Class<?>[0]);
        result = classes.described(full.substring(at + 1));
    }

    /** Finds the method. Reflection calls it virtually, so it must not be overridden for this receiver, as in a call of super. */
    Method find(Object receiver) throws NoSuchMethodException, StayLocal {
        Class<?>[] parameters = Arrays.copyOfRange(frame, first, frame.length);
        Method found = owner.getDeclaredMethod(name, parameters);
        if (found.getReturnType() != result) {
            for (Method m : owner.getDeclaredMethods()) {
                if (m.getReturnType() == result && m.getName().equals(name) && Arrays.equals(m.getParameterTypes(), parameters)) found = m;
            }
        }
        if (found.getReturnType() != result) throw new NoSuchMethodException(name);
        if (first > 0 && !Modifier.isPrivate(found.getModifiers()) && Classes.declares(receiver.getClass(), owner, name, parameters)) {
            throw new StayLocal("called through super");
        }
        found.setAccessible(true);
        return found;
    }
}
