package dev.minilake.files;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.time.Instant;

/** A file or directory in a volume or in DBFS: a view of the Files API's {@code DirectoryEntry}. */
public final class FileInfo extends Resource {
    /** A view of {@code doc}. */
    public FileInfo(Doc doc) {
        super(doc);
    }

    /** The absolute path, without a scheme or a final slash. */
    public String path() {
        return doc().text("path");
    }

    /** The last part of the path. */
    public String name() {
        return doc().text("name");
    }

    /** Whether this is a directory. */
    public boolean isDirectory() {
        return doc().flag("is_directory");
    }

    /** The length in bytes; 0 for a directory. */
    public long size() {
        return doc().findNumber("file_size").orElse(0L);
    }

    /** When it was last written, by the clock of the file system. */
    public Instant lastModified() {
        return Instant.ofEpochMilli(doc().number("last_modified"));
    }

    @Override
    public String toString() {
        return "FileInfo[" + path() + ", " + (isDirectory() ? "directory" : size() + " bytes") + "]";
    }
}
