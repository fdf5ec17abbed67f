package dev.minilake.files;

/** DBFS, by absolute paths with or without {@code dbfs:}. {@link #list} of a file gives that file. */
public interface Dbfs extends FileTree {
    /** Moves a file or directory to a path that must be free. */
    void move(String source, String destination);

    /** Deletes a file or directory, if it exists. Without {@code recursive}, a directory must be empty. */
    void delete(String path, boolean recursive);

    /** Starts a file that {@link #addBlock} fills and {@link #close} shows. The handle lasts ten idle minutes. */
    long create(String path, boolean overwrite);

    /** Appends at most 1 MiB to the file of a handle. */
    void addBlock(long handle, byte[] data);

    /** Finishes the file of a handle. */
    void close(long handle);
}
