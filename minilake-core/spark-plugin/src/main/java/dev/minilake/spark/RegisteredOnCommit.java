package dev.minilake.spark;

import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;

/** A table that Delta is about to create at a path, and that gets its name in the lake once it is written. */
record RegisteredOnCommit(String name, StagedTable delta, Runnable register) implements StagedTable, SupportsWrite {
    @Override
    public void commitStagedChanges() {
        delta.commitStagedChanges();
        register.run();
    }

    @Override
    public void abortStagedChanges() {
        delta.abortStagedChanges();
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        return ((SupportsWrite) delta).newWriteBuilder(info);
    }

    @Override
    public Column[] columns() {
        return delta.columns();
    }

    @Override
    public Transform[] partitioning() {
        return delta.partitioning();
    }

    @Override
    public Map<String, String> properties() {
        return delta.properties();
    }

    @Override
    public Set<TableCapability> capabilities() {
        return delta.capabilities();
    }
}
