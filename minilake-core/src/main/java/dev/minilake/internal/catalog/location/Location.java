package dev.minilake.internal.catalog.location;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/**
 * A place as users name it, and where it is on disk. Neither the file nor its root has to exist.
 *
 * @param text the name without doubled or final slashes, such as {@code s3://bucket/a} or {@code /Volumes/c/s/v/a}
 * @param root the folder that {@code path} cannot leave: a volume, a bucket, DBFS, the workspace or an allowed root
 */
public record Location(String text, Path root, Path path) {
    private static final int MAX_SEGMENT_BYTES = 255;
    private static final int MAX_LENGTH = 3000;

    static Location top(String text, Path root) {
        return new Location(text, root, root);
    }

    /** What lies at a slash-separated path below this one. A {@code ..} or a link that leaves the root is refused. */
    public Location child(String relative) {
        if (text.length() + relative.length() > MAX_LENGTH) {
            throw invalid(relative.substring(0, Math.min(relative.length(), 60)) + "...", "it is too long");
        }
        StringBuilder name = new StringBuilder(text);
        Path file = path;
        for (String segment : relative.split("/")) {
            if (!segment.isEmpty() && !".".equals(segment)) {
                name.append(name.charAt(name.length() - 1) == '/' ? "" : "/").append(segment);
                file = step(file, segment, name);
            }
        }
        return new Location(name.toString(), root, file).confined();
    }

    /** The one name that every spelling of this place has in common: its path on disk, with every link followed. */
    public Path canonical() {
        try {
            return real(path);
        } catch (IOException e) {
            throw invalid(text, "it cannot be followed (" + e + ")");
        }
    }

    public boolean isRoot() {
        return path.equals(root);
    }

    @Override
    public String toString() {
        return text;
    }

    static MiniLakeException invalid(CharSequence location, String reason) {
        return new MiniLakeException(
                ErrorCode.INVALID_PARAMETER_VALUE, "The path '" + location + "' is not valid: " + reason + ".");
    }

    /** The path with every link followed, as far as it exists. */
    static Path real(Path path) throws IOException {
        Path existing = path;
        while (existing.getParent() != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = existing.getParent();
        }
        return existing.toRealPath().resolve(existing.relativize(path));
    }

    private Location confined() {
        for (Path at = path; at.getParent() != null && !at.equals(root); at = at.getParent()) {
            // The JDK builds an exception to say that a missing file is no link, and the folder is often missing too.
            if (Files.isDirectory(at.getParent()) && Files.isSymbolicLink(at) && leavesRoot(at)) {
                throw new MiniLakeException(
                        ErrorCode.PERMISSION_DENIED, "The path '" + text + "' has a link that leads out of its root.");
            }
        }
        return this;
    }

    private boolean leavesRoot(Path link) {
        try {
            return !link.toRealPath().startsWith(root.toRealPath());
        } catch (IOException dangling) {
            return true;
        }
    }

    /** Checks a location that is only stored for now. */
    public static void requirePlain(String text) {
        if (List.of(text.split("/")).contains("..")) {
            throw invalid(text, "it may not contain '..'");
        }
    }

    private static Path step(Path folder, String segment, CharSequence name) {
        if ("..".equals(segment)) {
            throw invalid(name, "it may not contain '..'");
        } else if (segment.getBytes(StandardCharsets.UTF_8).length > MAX_SEGMENT_BYTES) {
            throw invalid(name, "a name in it is longer than " + MAX_SEGMENT_BYTES + " bytes");
        }
        try {
            Path next = folder.resolve(segment);
            // On Windows a backslash or a drive letter would make more than one step.
            if (!folder.equals(next.getParent())) {
                throw invalid(name, "this system cannot store the name '" + segment + "'");
            }
            return next;
        } catch (InvalidPathException e) {
            throw invalid(name, "this system cannot store the name '" + segment + "' (" + e.getReason() + ")");
        }
    }
}
