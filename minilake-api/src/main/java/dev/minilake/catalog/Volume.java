package dev.minilake.catalog;

import dev.minilake.Doc;

/** A volume: a view of the REST API's {@code VolumeInfo}. */
public final class Volume extends Securable {
    /** A view of {@code doc}. */
    public Volume(Doc doc) {
        super(doc);
    }

    /** {@code MANAGED} or {@code EXTERNAL}. */
    public String volumeType() {
        return doc().text("volume_type");
    }

    /** Where the volume's files are said to be. */
    public String storageLocation() {
        return doc().text("storage_location");
    }
}
