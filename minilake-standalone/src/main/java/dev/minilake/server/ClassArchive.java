package dev.minilake.server;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The classes that one server has loaded, kept for the next to map: the JVM's class-data sharing. */
final class ClassArchive {
    private static final String TO_SAVE = "minilake.classArchive";
    private static final String QUIET = "-Xlog:cds*=off";
    /** An idle server loads about 4,000, and its first SQL a thousand more, which the archive should have. */
    private static final int LEAST_CLASSES = 4_700;

    /** A JVM that cannot write its archive ends with an error. */
    private static final long LEAST_FREE_BYTES = 256 << 20;

    private static final int MOST_KEPT = 4;

    private ClassArchive() {}

    /** The options with which a JVM uses the archive of this jar, or gets ready to save one. */
    static List<String> options(File jar, List<String> otherOptions) {
        File folder = folder();
        // An archive is a layer on the JDK's own, and the JVM takes a colon for the end of its name.
        if (!System.getProperty("java.vm.info").contains("sharing")
                || folder.toString().contains(File.pathSeparator)
                || !isPrivate(folder)) {
            return List.of();
        }

        List<Object> fit = List.of(
                jar,
                jar.lastModified(),
                jar.length(),
                System.getProperty("java.home"),
                System.getProperty("java.vm.version"),
                otherOptions);
        File archive = new File(folder, Integer.toHexString(fit.hashCode()) + ".jsa");
        return archive.exists()
                ? List.of(QUIET, "-XX:SharedArchiveFile=" + archive)
                : List.of(QUIET, "-XX:+RecordDynamicDumpInfo", "-D" + TO_SAVE + "=" + archive);
    }

    /** Takes a second or two if there is one to save, and stops all threads meanwhile. */
    static void save() {
        String name = System.getProperty(TO_SAVE);
        if (name == null || ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() < LEAST_CLASSES) {
            return;
        }
        Path archive = Path.of(name);
        Path folder = archive.resolveSibling("");
        Path draft = Path.of(name + "." + ProcessHandle.current().pid());
        try {
            if (!Files.exists(archive) && folder.toFile().getUsableSpace() > LEAST_FREE_BYTES) {
                // The JDK would print the draft's name.
                System.setOut(new PrintStream(OutputStream.nullOutputStream()));
                DiagnosticCommands.run("VM.cds dynamic_dump \"" + draft + '"');
                try (FileChannel written = FileChannel.open(draft)) {
                    written.force(true);
                }
                Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
                deleteOldest(folder);
            }
        } catch (IOException | ReflectiveOperationException e) {
            LoggerFactory.getLogger(ClassArchive.class).debug("{} was not saved", archive, e);
        }
    }

    private static File folder() {
        File caches = new File(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
        return new File(
                caches.isAbsolute() ? caches : new File(System.getProperty("user.home"), ".cache"), "minilake/classes");
    }

    /** An archive is code, so nobody else may have written it. */
    private static boolean isPrivate(File folder) {
        if (!folder.isAbsolute()) {
            return false;
        }
        Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rwx------");
        try {
            Files.createDirectories(folder.toPath(), PosixFilePermissions.asFileAttribute(ownerOnly));
            PosixFileAttributes found = Files.readAttributes(folder.toPath(), PosixFileAttributes.class);
            return found.permissions().equals(ownerOnly)
                    && found.owner().getName().equals(System.getProperty("user.name"));
        } catch (IOException | InvalidPathException noCache) {
            return false;
        }
    }

    private static void deleteOldest(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            files.map(Path::toFile)
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .skip(MOST_KEPT)
                    .forEach(File::delete);
        }
    }
}
