package dev.minilake.internal.base.disk;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.error.Failures;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** File operations whose failures name the file. */
public final class Disk {
    private static final Pattern NO_ROOM = Pattern.compile(Failures.NO_ROOM);

    private Disk() {}

    public static Path createDirectories(Path directory) {
        try {
            return Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
        } catch (IOException e) {
            throw failure("create", directory, e);
        }
    }

    /** The entries of a directory, sorted; none if it is missing. */
    public static List<Path> list(Path directory) {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
            stream.forEach(entries::add);
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw failure("list", directory, e);
        }
        entries.sort(null);
        return entries;
    }

    /** Deletes a file or a whole folder, if it exists. Links are removed, never followed. */
    public static void delete(Path path) {
        if (Files.isDirectory(path) && !Files.isSymbolicLink(path)) {
            list(path).forEach(Disk::delete);
        }
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw failure("delete", path, e);
        }
    }

    public static void move(Path from, Path to) {
        try {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure("move", from, e);
        }
    }

    /** Gives a file a second name, unless that is taken. Unlike a rename, it never replaces a file. */
    public static boolean link(Path file, Path name) {
        try {
            Files.createLink(name, file);
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        } catch (IOException e) {
            throw failure("write", name, e);
        }
    }

    public static void setTime(Path file, long millis) {
        try {
            Files.setLastModifiedTime(file, FileTime.fromMillis(millis));
        } catch (IOException e) {
            throw failure("write", file, e);
        }
    }

    public static MiniLakeException failure(String verb, Path path, IOException cause) {
        String message = "Cannot " + verb + " " + path + ": " + cause;
        return NO_ROOM.matcher(String.valueOf(cause.getMessage())).find()
                ? Failures.diskFull(message)
                : new MiniLakeException(ErrorCode.INTERNAL_ERROR, message, cause);
    }

    /** Copies a file or a whole folder, if it exists, with its times. Links are copied, never followed. */
    public static void copy(Path from, Path to) {
        if (Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)) {
            createDirectories(to);
            list(from).forEach(child -> copy(child, to.resolve(child.getFileName())));
            return;
        }
        try {
            Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
        } catch (NoSuchFileException gone) {
            return;
        } catch (IOException e) {
            throw failure("copy", from, e);
        }
    }
}
