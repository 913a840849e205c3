import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
// These are named so that a student's own class, such as a Character or a Number, does not take their place.
import java.lang.Boolean;
import java.lang.CharSequence;
import java.lang.Character;
import java.lang.Class;
import java.lang.Double;
import java.lang.Exception;
import java.lang.Integer;
import java.lang.Long;
import java.lang.Math;
import java.lang.Number;
import java.lang.Object;
import java.lang.String;
import java.lang.StringBuilder;
import java.lang.System;
import java.lang.Throwable;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Calls a student's code as the input says, and writes the results as JSON. It goes by reflection, so that a method may be
 * static or not, have any visibility, and take an array where the signature has a list.
 */
public class JudgeDriver {
    static final String PLAN = "@PLAN@";

    /** An argument that the student's parameter cannot take. */
    static class Unfit extends Exception {
        private static final long serialVersionUID = 1;
    }

    static final OutputStream results = new FileOutputStream(FileDescriptor.out);
    static final Map<String, List<Executable>> candidates = new HashMap<>();
    static Class<?> type;
    static Object instance;

    public static void main(String[] ignored) throws Throwable {
        Map<?, ?> plan = (Map<?, ?>) new Reader(PLAN).value();
        List<?> calls = (List<?>) new Reader(new String(System.in.readAllBytes(), StandardCharsets.UTF_8)).value();
        System.setOut(System.err);
        List<?> functions = (List<?>) plan.get("functions");
        boolean sequence = (Boolean) plan.get("sequence");
        for (int index = 0; index < (sequence ? calls.size() : 1); index++) {
            Map<?, ?> function = (Map<?, ?>) functions.get(0);
            List<?> values = calls;
            if (sequence) {
                List<?> call = (List<?>) calls.get(index);
                for (Object other : functions) {
                    if (((Map<?, ?>) other).get("name").equals(call.get(0))) function = (Map<?, ?>) other;
                }
                values = call.subList(1, call.size());
            }
            StringBuilder text = new StringBuilder(!sequence ? "" : index == 0 ? "[" : ",");
            try {
                if (type == null) type = Class.forName((String) plan.get("class"), false, JudgeDriver.class.getClassLoader());
                Object value = call(function, values);
                result(text, function.get("result") == null ? null : value, 0);
            } catch (ClassNotFoundException | NoSuchMethodException | InstantiationException missing) {
                write("missing " + function.get("name"));
                return;
            } catch (InvocationTargetException thrown) {
                throw withoutDriver(thrown.getCause());
            }
            write(text.toString());
        }
        if (sequence) write("]");
    }

    static void write(String line) throws Exception {
        results.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    static Throwable withoutDriver(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        int kept = frames.length;
        while (kept > 1 && (frames[kept - 1].getClassName().equals("JudgeDriver") || frames[kept - 1].getClassName().contains(".reflect."))) kept--;
        error.setStackTrace(java.util.Arrays.copyOf(frames, kept));
        return error;
    }

    static List<Executable> candidatesFor(Map<?, ?> function) {
        String name = (String) function.get("written");
        if (!candidates.containsKey(name)) {
            List<Executable> found = new ArrayList<>();
            if ((Boolean) function.get("constructs")) found.addAll(List.of(type.getDeclaredConstructors()));
            for (Class<?> owner = type; owner != Object.class && owner != null; owner = owner.getSuperclass()) {
                for (Method method : owner.getDeclaredMethods()) {
                    if (method.getName().equals(name) && !method.isBridge() && method.trySetAccessible()) found.add(method);
                }
            }
            candidates.put(name, found);
        }
        return candidates.get(name);
    }

    /** Of several overloads, it calls the one whose parameters are most like the signature's. */
    static Object call(Map<?, ?> function, List<?> values) throws Exception {
        List<?> kinds = (List<?>) function.get("parameters");
        Executable best = null;
        Object[] given = null;
        int bestLikeness = -1;
        for (Executable candidate : candidatesFor(function)) {
            Type[] wanted = candidate.getGenericParameterTypes();
            if (wanted.length != values.size()) continue;
            try {
                Object[] converted = new Object[wanted.length];
                int likeness = 0;
                for (int i = 0; i < wanted.length; i++) {
                    converted[i] = argument((List<?>) kinds.get(i), wanted[i], values.get(i));
                    if (converted[i] instanceof List || wanted[i].getTypeName().equals(((List<?>) kinds.get(i)).get(0))) likeness++;
                }
                if (likeness > bestLikeness) {
                    best = candidate;
                    given = converted;
                    bestLikeness = likeness;
                }
            } catch (Unfit unfit) {
                // Another overload may fit.
            }
        }
        if (best == null) throw new NoSuchMethodException();
        best.setAccessible(true);
        if (best instanceof Constructor) return instance = ((Constructor<?>) best).newInstance(given);
        if (instance == null && !Modifier.isStatic(best.getModifiers())) {
            Constructor<?> plain = type.getDeclaredConstructor();
            plain.setAccessible(true);
            instance = plain.newInstance();
        }
        Object returned = ((Method) best).invoke(instance, given);
        int changed = ((Number) function.get("changed")).intValue();
        return changed < 0 ? returned : given[changed];
    }

    static Object argument(List<?> kind, Type wanted, Object value) throws Unfit {
        Type item = wanted instanceof ParameterizedType ? ((ParameterizedType) wanted).getActualTypeArguments()[0] : Object.class;
        Type raw = wanted instanceof ParameterizedType ? ((ParameterizedType) wanted).getRawType() : wanted;
        Class<?> target = raw instanceof Class ? (Class<?>) raw : Object.class;
        String name = (String) kind.get(0);
        Object made = value;
        if (name.equals("optional")) {
            if (target == Optional.class) return Optional.ofNullable(value == null ? null : argument((List<?>) kind.get(1), item, value));
            if (value == null && target.isPrimitive()) throw new Unfit();
            return value == null ? null : argument((List<?>) kind.get(1), wanted, value);
        } else if (value instanceof List) {
            return items(kind, target, item, (List<?>) value);
        } else if (value instanceof String && ((String) value).length() == 1 && (target == char.class || target == Character.class)) {
            return ((String) value).charAt(0);
        } else if (value instanceof Number) {
            Number number = (Number) value;
            if (name.equals("float") || target == double.class || target == Double.class) made = number.doubleValue();
            else if (name.equals("int") && target != long.class && target != Long.class) made = number.intValue();
        }
        Class<?> boxed = target == int.class ? Integer.class : target == long.class ? Long.class : target == double.class ? Double.class
            : target == boolean.class ? Boolean.class : target;
        if (!boxed.isInstance(made)) throw new Unfit();
        return made;
    }

    static Object items(List<?> kind, Class<?> target, Type item, List<?> values) throws Unfit {
        Object array = target.isArray() ? Array.newInstance(target.getComponentType(), values.size()) : null;
        List<Object> list = target == java.util.LinkedList.class ? new java.util.LinkedList<>() : new ArrayList<>();
        if (array == null && !target.isInstance(list)) throw new Unfit();
        for (int i = 0; i < values.size(); i++) {
            List<?> part = (List<?>) kind.get(kind.get(0).equals("tuple") ? i + 1 : 1);
            if (array == null) list.add(argument(part, item, values.get(i)));
            else Array.set(array, i, argument(part, target.getComponentType(), values.get(i)));
        }
        return array == null ? list : array;
    }

    /** Anything that JSON cannot hold is foreign, and is shown as Java writes it. */
    static void result(StringBuilder to, Object value, int depth) {
        if (value instanceof Optional) value = ((Optional<?>) value).orElse(null);
        if (value == null || value instanceof Boolean || value instanceof Number && Double.isFinite(((Number) value).doubleValue())) {
            to.append(value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            quote(to, value.toString());
        } else if (depth < 32 && (value instanceof List || value.getClass().isArray())) {
            Object array = value instanceof List ? ((List<?>) value).toArray() : value;
            to.append('[');
            for (int i = 0; i < Array.getLength(array); i++) result(to.append(i == 0 ? "" : ","), Array.get(array, i), depth + 1);
            to.append(']');
        } else {
            String shown = value instanceof Number ? value.toString() : value.getClass().getSimpleName() + " " + value;
            quote(to.append("{\"foreign\":"), shown.substring(0, Math.min(shown.length(), 2000))).append('}');
        }
    }

    static StringBuilder quote(StringBuilder to, String text) {
        to.append('"');
        for (char c : text.toCharArray()) {
            if (c < ' ') to.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
            else to.append(c == '"' || c == '\\' ? "\\" : "").append(c);
        }
        return to.append('"');
    }

    /** Reads JSON that the judge has already checked, and so takes commas and colons for spaces. */
    static class Reader {
        final String text;
        int at;

        Reader(String text) {
            this.text = text;
        }

        char next() {
            while (text.charAt(at) <= ' ' || text.charAt(at) == ',' || text.charAt(at) == ':') at++;
            return text.charAt(at);
        }

        Object value() {
            char first = next();
            int start = at++;
            if (first == '"') return string();
            if (first == '[' || first == '{') {
                List<Object> items = new ArrayList<>();
                while (next() != ']' && next() != '}') items.add(value());
                at++;
                if (first == '[') return items;
                Map<Object, Object> fields = new HashMap<>();
                for (int i = 0; i < items.size(); i += 2) fields.put(items.get(i), items.get(i + 1));
                return fields;
            }
            while (text.charAt(at) > ' ' && ",]}".indexOf(text.charAt(at)) < 0) at++;
            String word = text.substring(start, at);
            if (first == 'n') return null;
            if (first == 't' || first == 'f') return first == 't';
            if (word.indexOf('.') >= 0 || word.indexOf('e') >= 0 || word.indexOf('E') >= 0) return Double.valueOf(word);
            return Long.valueOf(word);
        }

        String string() {
            StringBuilder read = new StringBuilder();
            for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
                if (c == '\\') {
                    c = text.charAt(at++);
                    if (c == 'u') c = (char) Integer.parseInt(text.substring(at, at += 4), 16);
                    else if ("bfnrt".indexOf(c) >= 0) c = "\b\f\n\r\t".charAt("bfnrt".indexOf(c));
                }
                read.append(c);
            }
            return read.toString();
        }
    }
}
