package dev.minilake.files;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.util.Optional;

/** A notebook, file or directory of the workspace: a view of the REST API's {@code ObjectInfo}. */
public final class WorkspaceObject extends Resource {
    /** A view of {@code doc}. */
    public WorkspaceObject(Doc doc) {
        super(doc);
    }

    /** The id, which overwriting keeps. */
    public long id() {
        return doc().number("object_id");
    }

    /** The absolute path, with {@code /Workspace} in front if it was asked for so. */
    public String path() {
        return doc().text("path");
    }

    /** {@code NOTEBOOK}, {@code FILE} or {@code DIRECTORY}. */
    public String type() {
        return doc().text("object_type");
    }

    /** For a notebook, {@code PYTHON}, {@code SQL}, {@code SCALA} or {@code R}. */
    public Optional<String> language() {
        return doc().findText("language");
    }

    @Override
    public String toString() {
        return "WorkspaceObject[" + path() + ", " + type() + "]";
    }
}
