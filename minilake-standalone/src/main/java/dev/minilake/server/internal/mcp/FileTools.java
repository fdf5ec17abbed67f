package dev.minilake.server.internal.mcp;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.files.FileTree;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Files in the workspace, in volumes and in DBFS, told apart by their paths. */
final class FileTools {
    private static final String PATH = "Starts with /Workspace, /Volumes/catalog/schema/volume or dbfs:/.";
    private static final int MAX_UTF8_BYTES = 4;

    private enum Place {
        WORKSPACE,
        VOLUME,
        DBFS
    }

    private FileTools() {}

    static List<Tool> all() {
        return List.of(
                new Tool(
                                "read_file",
                                (caller, arguments) -> read(caller.lake(), arguments),
                                "Returns the text of a file or a notebook, or lists a directory.")
                        .required("path", Tool.TEXT, PATH)
                        .optional("offset", Tool.COUNT, "The bytes to skip, to read on in a long file.")
                        .readOnly(),
                new Tool("write_file", (caller, arguments) -> write(caller.lake(), arguments), """
                        Writes a text file, in place of any at the path, and makes its directories. In
                        /Workspace, source that starts with the comment 'Databricks notebook source' becomes a
                        notebook and loses its extension. A volume must exist first: CREATE VOLUME.""")
                        .required("path", Tool.TEXT, PATH)
                        .required("content", Tool.TEXT, "The whole text."),
                new Tool(
                                "delete_file",
                                (caller, arguments) -> delete(caller.lake(), arguments.text("path")),
                                "Deletes a file, a notebook or an empty directory.")
                        .required("path", Tool.TEXT, PATH));
    }

    private static Answer read(MiniLake lake, Doc arguments) {
        String path = arguments.text("path");
        long offset = arguments.findNumber("offset").orElse(0L);
        String empty = "The directory is empty.";
        if (place(path) == Place.WORKSPACE) {
            return lake.workspace().get(path).type().equals("DIRECTORY")
                    ? Answer.lines(
                            lake.workspace().list(path).stream().map(item -> item.path() + " " + item.type()), empty)
                    : text(lake.workspace().export(path, "AUTO"), offset);
        }
        FileTree files = tree(lake, path);
        return files.get(path).isDirectory()
                ? Answer.lines(
                        files.list(path).stream()
                                .map(item -> item.name() + (item.isDirectory() ? "/" : " " + item.size() + " bytes")),
                        empty)
                : text(Channels.newInputStream(files.open(path)), offset);
    }

    private static Answer text(InputStream content, long offset) {
        try (InputStream in = content) {
            in.skipNBytes(offset);
            byte[] bytes = in.readNBytes(Answer.ROOM);
            boolean more = in.read() >= 0;
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            CharBuffer text = CharBuffer.allocate(bytes.length + MAX_UTF8_BYTES);
            // A character that the limit cuts in two is left for the next call.
            if (StandardCharsets.UTF_8.newDecoder().decode(buffer, text, !more).isError()) {
                throw new MiniLakeException(
                        ErrorCode.INVALID_PARAMETER_VALUE,
                        "The file is not UTF-8 text. For data, run SELECT * FROM read_files('path').");
            }
            return Answer.of(text.flip()
                    + (more
                            ? "\n[The file goes on. Call again with offset " + (offset + buffer.position()) + ".]"
                            : ""));
        } catch (EOFException e) {
            throw new MiniLakeException(
                    ErrorCode.INVALID_PARAMETER_VALUE, "The file ends before offset " + offset + ".", e);
        } catch (IOException e) {
            throw new MiniLakeException(ErrorCode.IO_ERROR, "The file cannot be read: " + e.getMessage(), e);
        }
    }

    private static Answer write(MiniLake lake, Doc arguments) {
        String path = arguments.text("path");
        String content = arguments.findText("content").orElse("");
        if (place(path) == Place.WORKSPACE) {
            return Answer.of("Wrote " + lake.workspace().write(path, content).path());
        }
        tree(lake, path).write(path, content);
        return Answer.of("Wrote " + path);
    }

    private static Answer delete(MiniLake lake, String path) {
        if (place(path) == Place.WORKSPACE) {
            lake.workspace().delete(path, false);
        } else {
            boolean directory = tree(lake, path).get(path).isDirectory();
            if (place(path) == Place.DBFS) {
                lake.dbfs().delete(path, false);
            } else if (directory) {
                lake.files().deleteDirectory(path);
            } else {
                lake.files().delete(path);
            }
        }
        return Answer.of("Deleted " + path);
    }

    private static FileTree tree(MiniLake lake, String path) {
        return place(path) == Place.VOLUME ? lake.files() : lake.dbfs();
    }

    private static Place place(String path) {
        if ((path + "/").startsWith("/Workspace/")) {
            return Place.WORKSPACE;
        }
        if (path.startsWith("/Volumes/")) {
            return Place.VOLUME;
        }
        if (path.startsWith("dbfs:/")) {
            return Place.DBFS;
        }
        throw new MiniLakeException(
                ErrorCode.INVALID_PARAMETER_VALUE, "'" + path + "' is no path of the lake. " + PATH);
    }
}
