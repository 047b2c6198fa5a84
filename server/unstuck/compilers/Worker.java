import com.sun.source.util.JavacTask;
import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/**
 * Keeps javac warm. A request is three lists of strings: options, jars, and sources as (name, text), the checked
 * file first. The reply lists (kind, code, start, position, end, message) for that file. No class file is written.
 */
public class Worker {
    public static void main(String[] args) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));
        System.setErr(new PrintStream(new ByteArrayOutputStream()));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        // javac starts plugins from the processor path, which is the class path unless it is set.
        files.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of());
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        out.write("\nunstuck-ready\n".getBytes(StandardCharsets.UTF_8));
        out.flush();
        while (true) {
            List<String> options;
            try {
                options = read(in);
            } catch (EOFException closed) {
                return;
            }
            List<File> jars = new ArrayList<>();
            for (String jar : read(in)) jars.add(new File(jar));
            files.setLocation(StandardLocation.CLASS_PATH, jars);
            List<String> reply = check(compiler, files, options, read(in));
            out.writeInt(reply.size());
            for (String item : reply) {
                byte[] bytes = item.getBytes(StandardCharsets.UTF_8);
                out.writeInt(bytes.length);
                out.write(bytes);
            }
            out.flush();
        }
    }

    static List<String> check(JavaCompiler compiler, JavaFileManager files, List<String> options, List<String> texts) {
        List<JavaFileObject> sources = new ArrayList<>();
        for (int i = 0; i < texts.size(); i += 2) sources.add(new Source(i, texts.get(i), texts.get(i + 1)));
        List<String> reply = new ArrayList<>();
        DiagnosticListener<JavaFileObject> listener = d -> {
            if (d.getSource() == sources.get(0) && d.getKind() != Diagnostic.Kind.NOTE) {
                Collections.addAll(reply, d.getKind().name(), d.getCode(), "" + d.getStartPosition(),
                        "" + d.getPosition(), "" + d.getEndPosition(), d.getMessage(Locale.ROOT));
            }
        };
        try {
            JavacTask task = (JavacTask) compiler.getTask(new StringWriter(), files, listener, options, null, sources);
            task.parse();
            // Like javac, stop after syntax errors: what later phases say about a broken tree misleads.
            if (!reply.contains("ERROR")) task.analyze();
        } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            if (!reply.contains("ERROR")) return List.of(failure.toString());
        }
        return reply;
    }

    static List<String> read(DataInputStream in) throws IOException {
        List<String> items = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            items.add(new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
        }
        return items;
    }

    static class Source extends SimpleJavaFileObject {
        final String name;
        final String text;

        Source(int index, String name, String text) {
            super(URI.create("memory:///" + index + ".java"), Kind.SOURCE);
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
