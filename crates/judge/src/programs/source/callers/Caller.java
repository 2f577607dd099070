// Calls a method of a class: QueenlabCaller CLASS METHOD SIZE...
import java.lang.reflect.*;
import java.util.*;

class QueenlabCaller {
    public static void main(String[] arguments) throws Throwable {
        Class<?> owner = Class.forName(arguments[0]);
        Method method = owner.getDeclaredMethod(arguments[1], int.class);
        method.setAccessible(true);
        for (int index = 2; index < arguments.length; index++) {
            System.out.println("\n@CALL@");
            Object result;
            try {
                Object target = Modifier.isStatic(method.getModifiers()) ? null : create(owner);
                result = method.invoke(target, Integer.parseInt(arguments[index]));
            } catch (InvocationTargetException wrapped) {
                throw wrapped.getCause();
            }
            if (result != null && !(result instanceof Boolean)) {
                System.out.println("\n@RESULT@\n" + show(result));
            }
        }
    }

    static Object create(Class<?> owner) throws ReflectiveOperationException {
        // An inner class needs an object of the class around it.
        Class<?> outer = Modifier.isStatic(owner.getModifiers()) ? null : owner.getEnclosingClass();
        Constructor<?> constructor = outer == null ? owner.getDeclaredConstructor() : owner.getDeclaredConstructor(outer);
        constructor.setAccessible(true);
        return outer == null ? constructor.newInstance() : constructor.newInstance(create(outer));
    }

    static String show(Object value) {
        StringJoiner items = new StringJoiner(", ", "[", "]");
        if (value instanceof Iterable) {
            for (Object item : (Iterable<?>) value) items.add(show(item));
        } else if (value != null && value.getClass().isArray()) {
            for (int index = 0; index < Array.getLength(value); index++) items.add(show(Array.get(value, index)));
        } else {
            return String.valueOf(value);
        }
        return items.toString();
    }
}
