package dev.minilake.files;

import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What volumes and DBFS have in common. A write makes missing directories, and shows whole or not at all. */
public interface FileTree {
    /** Writes text as UTF-8, in place of any file at the path. */
    FileInfo write(String path, String text);

    /** Writes bytes, in place of any file at the path. */
    FileInfo write(String path, byte[] content);

    /** Copies a local file, in place of any file at the path. */
    FileInfo write(String path, Path localFile);

    /** Streams {@code content} to disk, and leaves it open. Without {@code overwrite}, an existing file is an error. */
    FileInfo write(String path, InputStream content, boolean overwrite);

    /** The whole file as UTF-8 text. */
    String readText(String path);

    /** The whole file. */
    byte[] readBytes(String path);

    /** Opens a file to read any part of it. The caller closes the channel. */
    SeekableByteChannel open(String path);

    /** A file or directory that must exist. */
    FileInfo get(String path);

    /** A file or directory, if it exists. */
    Optional<FileInfo> find(String path);

    /** What a directory holds, by name. */
    List<FileInfo> list(String path);

    /** Makes a directory and its parents, unless it exists. */
    void createDirectory(String path);

    /** Where the path is on this machine's disk, for code that needs a real file. It need not exist. */
    Path localPath(String path);
}
