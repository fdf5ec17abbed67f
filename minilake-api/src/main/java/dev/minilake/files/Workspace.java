package dev.minilake.files;

import dev.minilake.Doc;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/**
 * Notebooks, files and directories. {@code /Workspace/Shared/a} and {@code /Shared/a} are the same object.
 *
 * <pre>{@code
 * lake.workspace().write("/Shared/etl.py", "# Databricks notebook source\nprint(1)").path(); // "/Shared/etl"
 * }</pre>
 */
public interface Workspace {
    /** As {@link #write(String, InputStream, boolean)}, but makes missing directories and overwrites. */
    WorkspaceObject write(String path, String text);

    /**
     * Writes into an existing directory, as bundles do. An {@code .ipynb} file, or source code whose first line is the
     * comment {@code Databricks notebook source}, becomes a notebook and loses its extension. All else is a file.
     */
    WorkspaceObject write(String path, InputStream content, boolean overwrite);

    /** Imports as the REST API does, given {@code path}, {@code format}, {@code language}, {@code overwrite}. */
    WorkspaceObject importObject(Doc request, InputStream content);

    /**
     * An object as {@code SOURCE}, {@code AUTO}, {@code RAW}, {@code JUPYTER}, {@code HTML}, {@code DBC} or
     * {@code R_MARKDOWN}; a directory comes as a zip archive. The caller closes the stream.
     */
    InputStream export(String path, String format);

    /** The extension that suits what {@link #export} gives, such as {@code py} or {@code zip}; it may be empty. */
    String exportExtension(String path, String format);

    /** A file, or the source of a notebook, as UTF-8 text. */
    String readText(String path);

    /** An object that must exist. */
    WorkspaceObject get(String path);

    /** An object, if it exists. */
    Optional<WorkspaceObject> find(String path);

    /** The object with an id, if it exists. */
    Optional<WorkspaceObject> find(long id);

    /** What a directory holds, by name; for another object, that object. */
    List<WorkspaceObject> list(String path);

    /** Makes a directory and its parents, unless it exists. */
    void createDirectory(String path);

    /** Deletes an object that must exist. Without {@code recursive}, a directory must be empty. */
    void delete(String path, boolean recursive);
}
