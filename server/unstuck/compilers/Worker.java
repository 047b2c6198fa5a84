import com.sun.source.tree.*;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.*;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.Predicate;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

/**
 * Keeps javac warm. A request is three lists of strings: options, the class path, and sources as (name, text), the
 * checked file first. The reply lists (kind, code, position, end, message) for that file, or is one string that says
 * why javac failed. No class file is written.
 */
public class Worker {
    static final long LONGEST_CHECK_MILLISECONDS = 60_000;
    static final int MOST_ERRORS = 100;
    static final String PROBE = "Members$";
    /** Starts each reply, so that nothing else that the JVM prints is taken for one. */
    static final byte[] READY = "\nunstuck-ready\n".getBytes(StandardCharsets.UTF_8);
    static final Memory memory = new Memory();
    static volatile long busySince;

    public static void main(String[] args) throws IOException, URISyntaxException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        Locale.setDefault(Locale.ROOT);
        guardAgainstOrphaning();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = null;
        String lastSetting = null;
        out.write(READY);
        out.flush();
        while (true) {
            List<String> options, classPath, texts;
            try {
                options = read(in);
                classPath = read(in);
                texts = read(in);
            } catch (EOFException closed) {
                return;
            }
            busySince = System.currentTimeMillis();
            // A file manager remembers what its jars held, and which release it was set to.
            StringBuilder setting = new StringBuilder(options.toString());
            for (String entry : classPath) setting.append(entry).append(new File(entry).lastModified());
            if (!setting.toString().equals(lastSetting)) {
                if (files != null) files.close();
                files = fileManager(compiler, classPath);
                lastSetting = setting.toString();
                memory.inLibrary.clear();
                memory.forget();
            }
            write(out, check(compiler, files, options, texts));
            busySince = 0;
        }
    }

    /** The end of the input stops an idle worker. This stops one that is stuck when nobody is left to kill it. */
    static void guardAgainstOrphaning() {
        new Timer(true).schedule(new TimerTask() {
            @Override
            public void run() {
                long since = busySince;
                if (since != 0 && System.currentTimeMillis() - since > LONGEST_CHECK_MILLISECONDS) {
                    Runtime.getRuntime().halt(1);
                }
            }
        }, 10_000, 10_000);
    }

    static StandardJavaFileManager fileManager(JavaCompiler compiler, List<String> classPath) throws IOException {
        StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        List<File> entries = new ArrayList<>();
        for (String entry : classPath) entries.add(new File(entry));
        files.setLocation(StandardLocation.CLASS_PATH, entries);
        // javac starts plugins from the processor path, which is the class path unless it is set.
        files.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of());
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        return files;
    }

    static List<String> check(JavaCompiler compiler, JavaFileManager files, List<String> options, List<String> texts)
            throws URISyntaxException {
        List<JavaFileObject> sources = new ArrayList<>();
        for (int i = 0; i < texts.size(); i += 2) sources.add(new Source(i, texts.get(i), texts.get(i + 1)));
        List<String> reply = new ArrayList<>(), failures = new ArrayList<>();
        DiagnosticListener<JavaFileObject> listener = d -> {
            if (d.getSource() == sources.get(0) && d.getKind() != Diagnostic.Kind.NOTE) {
                if (Collections.frequency(reply, "ERROR") >= MOST_ERRORS) return;
                Collections.addAll(reply, d.getKind().name(), d.getCode(), "" + d.getPosition(),
                        "" + d.getEndPosition(), d.getMessage(Locale.ROOT));
            } else if (d.getSource() == null && d.getKind() == Diagnostic.Kind.ERROR) {
                failures.add(d.getMessage(Locale.ROOT));
            }
        };
        Predicate<JavacTask> job = task -> {
            try {
                Iterable<? extends CompilationUnitTree> units = task.parse();
                Set<String> classes = classesIn(units);
                // Like javac, stop after syntax errors: what later phases say about a broken tree misleads.
                if (reply.contains("ERROR") || texts.get(0).equals("module-info.java")) return true;
                if (memory.running && !memory.admits(classes, files)) return false;
                // After an error, newer JDKs return no classes from this.
                task.analyze();
                for (Element type : typesIn(task, units)) {
                    if (type.getSimpleName().contentEquals(PROBE)) listMembers(task, type, reply);
                    if (reply.contains("ERROR")) listIncomplete(task, type, reply);
                }
                return true;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        };
        try {
            if (!memory.run(job, files, listener, options, sources)) {
                reply.clear();
                failures.clear();
                memory.forget();
                job.test((JavacTask) compiler.getTask(new StringWriter(), files, listener, options, null, sources));
            }
        } catch (RuntimeException | Error failure) {
            failures.add(failure.toString());
        }
        return failures.isEmpty() || reply.contains("ERROR") ? reply : failures.subList(0, 1);
    }

    /** The members of the type of the probe's field, each as a note: name, type, parameters and `static`, by tabs. */
    static void listMembers(JavacTask task, Element probe, List<String> reply) {
        for (Element field : probe.getEnclosedElements()) {
            if (field.asType().getKind() != TypeKind.DECLARED) continue;
            DeclaredType owner = (DeclaredType) field.asType();
            for (Element member : task.getElements().getAllMembers((TypeElement) owner.asElement())) {
                if (member instanceof TypeElement || member.getModifiers().contains(Modifier.PRIVATE)) continue;
                TypeMirror type = task.getTypes().asMemberOf(owner, member);
                String name = member.getSimpleName().toString(), shape = type + "\t";
                if (member.getKind() == ElementKind.CONSTRUCTOR) name = owner.asElement().getSimpleName().toString();
                if (member instanceof ExecutableElement) {
                    ExecutableType method = (ExecutableType) type;
                    String takes = "(" + method.getParameterTypes() + ")";
                    if (((ExecutableElement) member).isVarArgs()) takes = takes.replace("[])", "...)");
                    shape = method.getReturnType() + "\t" + takes;
                }
                String shared = member.getModifiers().contains(Modifier.STATIC) ? "static" : "";
                Collections.addAll(reply, "NOTE", "member", "0", "0", name + "\t" + shape + "\t" + shared);
            }
        }
    }

    /** A note for each class that inherits from one that was not found: both names, with a tab between. */
    static void listIncomplete(JavacTask task, Element type, List<String> reply) {
        if (!(type instanceof TypeElement)) return;
        List<Element> lineage = new ArrayList<>(List.of(type));
        for (int i = 0; i < lineage.size(); i++) {
            TypeElement each = (TypeElement) lineage.get(i);
            List<TypeMirror> parents = new ArrayList<>(each.getInterfaces());
            parents.add(each.getSuperclass());
            for (TypeMirror parent : parents) {
                Element element = task.getTypes().asElement(parent);
                if (parent.getKind() == TypeKind.ERROR) {
                    Collections.addAll(reply, "NOTE", "incomplete", "0", "0", type.getSimpleName() + "\t" + parent);
                } else if (element instanceof TypeElement && !lineage.contains(element)) {
                    lineage.add(element);
                }
            }
        }
        for (Element member : type.getEnclosedElements()) listIncomplete(task, member, reply);
    }

    static List<Element> typesIn(JavacTask task, Iterable<? extends CompilationUnitTree> units) {
        List<Element> types = new ArrayList<>();
        for (CompilationUnitTree unit : units) {
            for (Tree type : unit.getTypeDecls()) {
                Element element = Trees.instance(task).getElement(new TreePath(new TreePath(unit), type));
                if (element != null) types.add(element);
            }
        }
        return types;
    }

    static Set<String> classesIn(Iterable<? extends CompilationUnitTree> units) {
        Set<String> names = new HashSet<>();
        for (CompilationUnitTree unit : units) {
            for (Tree type : unit.getTypeDecls()) {
                if (!(type instanceof ClassTree) || ((ClassTree) type).getSimpleName().contentEquals(PROBE)) continue;
                names.add(unit.getPackageName() + "." + ((ClassTree) type).getSimpleName());
            }
        }
        return names;
    }

    /**
     * Keeps the JDK's classes loaded between checks, which is most of a check's time, with the pool that JShell uses.
     * The pool is not a public API, so whenever it declines or fails, the check is made without it.
     */
    static class Memory {
        static final String POOL = "com.sun.tools.javac.api.JavacTaskPool";
        static final int MOST_USES = 1000;
        boolean running;
        final Map<String, Boolean> inLibrary = new HashMap<>();
        Object pool;
        int uses;
        Set<String> seen = Set.of();

        void forget() {
            pool = null;
            uses = 0;
            seen = Set.of();
        }

        /**
         * A class from an earlier check would still be found, unless this check defines it anew. And a library's class
         * in one of the student's packages may refer to theirs, and would keep hold of its old version.
         */
        boolean admits(Set<String> classes, JavaFileManager files) throws IOException {
            if (!classes.containsAll(seen)) return false;
            for (String name : classes) {
                String home = name.substring(0, name.lastIndexOf('.')).replaceFirst("^null$", "");
                if (!inLibrary.containsKey(home)) {
                    inLibrary.put(home, false);
                    for (JavaFileObject file : files.list(StandardLocation.CLASS_PATH, home, Set.of(JavaFileObject.Kind.CLASS), false)) {
                        if (!file.getName().contains("module-info")) inLibrary.put(home, true);
                    }
                }
                if (inLibrary.get(home)) return false;
            }
            seen = classes;
            return true;
        }

        boolean run(Predicate<JavacTask> job, JavaFileManager files, DiagnosticListener<JavaFileObject> listener,
                List<String> options, List<JavaFileObject> sources) {
            if (++uses > MOST_USES) return false;
            running = true;
            try {
                Class<?> type = Class.forName(POOL), worker = Class.forName(POOL + "$Worker");
                if (pool == null) pool = type.getConstructor(int.class).newInstance(1);
                Object action = Proxy.newProxyInstance(worker.getClassLoader(), new Class<?>[] {worker},
                        (proxy, method, arguments) -> job.test((JavacTask) arguments[0]));
                return (Boolean) type.getMethod("getTask", Writer.class, JavaFileManager.class,
                        DiagnosticListener.class, Iterable.class, Iterable.class, Iterable.class, worker)
                        .invoke(pool, new StringWriter(), files, listener, options, null, sources, action);
            } catch (ReflectiveOperationException | RuntimeException failure) {
                return false;
            } finally {
                running = false;
            }
        }
    }

    static List<String> read(DataInputStream in) throws IOException {
        List<String> items = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            items.add(new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
        }
        return items;
    }

    static void write(DataOutputStream out, List<String> items) throws IOException {
        out.write(READY);
        out.writeInt(items.size());
        for (String item : items) {
            byte[] bytes = item.getBytes(StandardCharsets.UTF_8);
            out.writeInt(bytes.length);
            out.write(bytes);
        }
        out.flush();
    }

    /** A file in memory. One with no name has never been saved, so its public class may be called anything. */
    static class Source extends SimpleJavaFileObject {
        final String name;
        final String text;

        Source(int index, String name, String text) throws URISyntaxException {
            super(new URI("memory", null, "/" + index + "/" + (name.isEmpty() ? "Main.java" : name), null), Kind.SOURCE);
            this.name = name;
            this.text = text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            boolean anyClass = name.isEmpty() && !simpleName.endsWith("-info");
            return anyClass || name.equals(simpleName + kind.extension);
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }
}
