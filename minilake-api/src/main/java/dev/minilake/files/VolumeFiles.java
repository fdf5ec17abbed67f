package dev.minilake.files;

import dev.minilake.Page;
import dev.minilake.PageRequest;

/**
 * The Files API: the files of volumes, by paths such as {@code /Volumes/main/default/landing/orders.csv}.
 *
 * <pre>{@code
 * lake.volumes().create("main.default.landing");
 * lake.files().write("/Volumes/main/default/landing/orders.csv", "id,state\n7,open\n");
 * }</pre>
 */
public interface VolumeFiles extends FileTree {
    /** A page of {@link #list(String)}, of at most 1,000 entries. */
    Page<FileInfo> list(String path, PageRequest page);

    /** Deletes a file that must exist. */
    void delete(String path);

    /** Deletes a directory that must be empty. */
    void deleteDirectory(String path);
}
