package dev.minilake.spark;

import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetTable;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** The rows of a view, or of a table that is not Delta, as the lake has written them to Parquet. */
record ReadOnlyTable(String name, StructType schema, String folder) implements SupportsRead {
    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return new ParquetTable(
                        name,
                        SparkSession.active(),
                        options,
                        CollectionConverters.asScala(List.of(folder)).toSeq(),
                        Option.apply(schema),
                        ParquetFileFormat.class)
                .newScanBuilder(options);
    }
}
