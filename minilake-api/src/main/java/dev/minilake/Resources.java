package dev.minilake;

import java.util.List;
import java.util.Optional;

/**
 * The resources of one kind, such as clusters or pipelines, as the documents of the REST API.
 *
 * <pre>{@code
 * Resources clusters = lake.resources("clusters");
 * Doc cluster = clusters.create(Doc.of("spark_version", "17.3.x-scala2.13", "node_type_id", "i3.xlarge"));
 * clusters.call("pin", cluster.only("cluster_id"));
 * }</pre>
 *
 * <p>A method that a kind does not have fails with {@link ErrorCode#NOT_IMPLEMENTED}.
 */
public interface Resources {
    /** Creates a resource from the fields of the REST call, and returns it. Unknown fields are kept. */
    Doc create(Doc fields);

    /** The resource with this id, or name where that is its id; fails if it does not exist. */
    Doc get(String id);

    /** The resource, if it exists. */
    Optional<Doc> find(String id);

    /** Every resource. */
    default List<Doc> list() {
        return list(Doc.EMPTY);
    }

    /** The resources that match the arguments of the REST listing. */
    List<Doc> list(Doc filter);

    /** A page of {@link #list(Doc)}. */
    Page<Doc> list(Doc filter, PageRequest page);

    /** Changes the given fields; a null removes one. */
    Doc update(String id, Doc changes);

    /** Changes the fields that {@code mask} names, such as {@code a,b.c}; one absent from {@code fields} is removed. */
    Doc update(String id, Doc fields, String mask);

    /** Replaces every field that the server does not set. */
    Doc replace(String id, Doc fields);

    /** Deletes the resource; fails if it does not exist, or if others depend on it. */
    default void delete(String id) {
        delete(id, false);
    }

    /** Deletes the resource; with {@code force}, even if others depend on it. */
    void delete(String id, boolean force);

    /** Runs one of the kind's other operations with the arguments of its REST call, and returns that call's answer. */
    Doc call(String operation, Doc arguments);
}
