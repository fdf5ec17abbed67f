package dev.minilake.internal.tables.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.MiniLake;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadFilesTest extends FilesFixture {
    @Test
    void aPathHasSparksDefaultsAndReadFilesHasAutoLoaders() throws IOException {
        write("a.csv", "\uFEFFid,day,price,ok\r\n1,2024-01-02,1.5,true\r\n\r\n3000000000,,2,FALSE\r\n");

        assertThat(rows("SELECT _c0 FROM csv.`$/a.csv`")).containsExactly("id", "1", "3000000000");
        assertColumns(
                "SELECT * FROM read_files('$/')",
                "id: BIGINT, day: DATE, price: DOUBLE, ok: BOOLEAN, _rescued_data: STRING");
        assertColumns(
                "SELECT * FROM read_files('$/', inferColumnTypes => false, schemaEvolutionMode => 'none')",
                "id: STRING, day: STRING, price: STRING, ok: STRING");
        assertThat(rows("SELECT f.*, _metadata.file_name FROM read_files('$/*.csv') f"))
                .containsExactly("1,2024-01-02,1.5,true,null,a.csv", "3000000000,null,2.0,false,null,a.csv");
    }

    @Test
    void optionsReadWhatASpreadsheetSaved() throws IOException {
        write(
                "a.csv",
                "Umsätze\nname;betrag;tag\n\"Zoë \"\"Z\"\"\nM\";1.234,50;31.01.2024\n#x\n-;-;-\n"
                        .getBytes("windows-1252"));

        String query = """
                SELECT * FROM read_files('$/a.csv', sep => ';', skipRows => 1, encoding => 'windows-1252',
                  escape => '"', multiLine => true, locale => 'de-DE', dateFormat => 'dd.MM.yyyy', nullValue => '-',
                  comment => '#', schema => 'name STRING, amount DECIMAL(8,2), day DATE')""";
        assertThat(rows(query)).containsExactly("Zoë \"Z\"\nM,1234.50,2024-01-31", "null,null,null");
        assertFails(
                "SELECT * FROM read_files('$/a.csv', badRecordsPath => '/data/bad')", "UNSUPPORTED", "badRecordsPath");
        assertFails("SELECT * FROM read_files('$/a.csv', encoding => 'martian')", "martian");
    }

    @Test
    void aBadRecordIsHandledAsModeSays() throws IOException {
        write("a.csv", "1,a\n\nx,b\n3\n");
        write("a.json", "{\"n\": 1, \"s\": \"a\"}\n\n{\"n\": \"x\", \"s\": \"b\"}\n{\"n\": 3\n");
        String read =
                "SELECT * FROM read_files('$/a.%s', header => false, schema => 'n INT, s STRING%s', mode => '%s')";

        assertThat(rows(read.formatted("csv", ", _corrupt_record STRING", "PERMISSIVE")))
                .containsExactly("1,a,null", "null,b,x,b", "3,null,3");
        assertThat(rows(read.formatted("json", "", "PERMISSIVE"))).containsExactly("1,a", "null,b", "null,null");
        for (String format : List.of("csv", "json")) {
            assertThat(rows(read.formatted(format, "", "DROPMALFORMED"))).containsExactly("1,a");
            assertFails(
                    read.formatted(format, "", "FAILFAST"),
                    "MALFORMED_RECORD",
                    "line 3 of " + folder + "/a." + format,
                    "`n`");
        }
    }

    // The rows are those of Spark 4.1.
    @Test
    void onlyTheColumnsThatAQueryUsesCanMakeARecordBad() throws IOException {
        write("a.csv", "1,a\nx,b\n3\n4,d,e\n");
        write("a.json", "{\"n\":1,\"s\":\"a\"}\n{\"n\":\"x\",\"s\":\"b\"}\n{\"n\":3\n");
        String columns = "(n INT, s STRING, _corrupt_record STRING)";
        run("CREATE TABLE c " + columns + " USING csv OPTIONS (mode 'DROPMALFORMED') LOCATION '$/a.csv'");
        run("CREATE TEMP VIEW j " + columns + " USING json OPTIONS (path '$/a.json', mode 'DROPMALFORMED')");

        assertThat(rows("SELECT (SELECT count(*) FROM c), count(*) FROM j")).containsExactly("4,2");
        assertThat(rows("WITH w AS (SELECT * FROM c) SELECT n FROM w")).containsExactly("1", "3", "4");
        assertThat(rows("SELECT s FROM (TABLE c UNION ALL TABLE j) ORDER BY s"))
                .containsExactly("null", "a", "a", "b", "b", "d");
        assertThat(rows("SELECT n FROM c WHERE s <> 'z'")).containsExactly("1");
        assertThat(rows("SELECT count(*) FROM (SELECT DISTINCT * FROM c)")).containsExactly("1");
        assertFails("SELECT _corrupt_record FROM j", "QUERY_ONLY_CORRUPT_RECORD_COLUMN");
    }

    @Test
    void cellsPastTheLastColumnAreRescued() throws IOException {
        write("a.csv", "id,name\n1,Smith, John\n2,Jones,\n");

        assertThat(rows("SELECT id, name, _rescued_data:_c2 FROM read_files('$/a.csv')"))
                .containsExactly("1,Smith, John", "2,Jones,null");
        assertThat(rows("SELECT r:name FROM read_files('$/a.csv', schema => 'id INT', rescuedDataColumn => 'r')"))
                .containsExactly("Smith", "Jones");
    }

    @Test
    void bytesThatAreNotTextInTheEncodingAreAnError() throws IOException {
        for (String encoding : List.of("UTF-16LE", "UTF-16BE", "UTF-32LE", "windows-1252")) {
            write("a", "{\"name\": \"Zoë\"}\n".getBytes(encoding));
            for (String format : List.of("csv", "json", "text")) {
                assertFails("SELECT * FROM " + format + ".`$/a`", "line 1 is not UTF-8", "encoding");
            }
            assertThat(rows("SELECT name FROM read_files('$/a', format => 'json', encoding => '" + encoding + "')"))
                    .containsExactly("Zoë");
        }
        write("b.txt", "\uFFFD \uDBFF\uDC00");
        assertThat(rows("SELECT length(value) FROM text.`$/b.txt`")).containsExactly("3");
    }

    @Test
    void aFileNamedTsvIsNotSplitAtCommasUnasked() throws IOException {
        write("x.TSV", "id\tname\n7\tAna\n");

        assertFails("SELECT * FROM read_files('$/x.TSV')", "sep => '\\t'");
        assertThat(rows("SELECT name FROM read_files('$/x.TSV', sep => '\\t')")).containsExactly("Ana");
    }

    @Test
    void compressionIsKnownByASuffixInAnyCase() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("x.csv.GZ")))) {
            out.write("id\r\n7\r\n".getBytes(StandardCharsets.UTF_8));
        }
        Files.copy(folder.resolve("x.csv.GZ"), folder.resolve("packed.csv"));
        Files.copy(folder.resolve("x.csv.GZ"), folder.resolve("x.csv.BZ2"));

        assertThat(rows("SELECT id FROM read_files('$/x.csv.GZ')")).containsExactly("7");
        assertThat(rows("SELECT * FROM read_files('$/x.csv.GZ', format => 'text', wholeText => true)"))
                .containsExactly("id\r\n7\r\n");
        assertFails("SELECT * FROM read_files('$/packed.csv')", "compressed");
        assertFails("SELECT * FROM csv.`$/x.csv.BZ2`", "compression other than gzip");
    }

    @Test
    void whatDoesNotFitIsRescued() throws IOException {
        write("a.json", "{\"n\": \"x\", \"more\": 2, \"s\": {\"a\": 1, \"b\": 2}}\n{\"n\": 1}");

        assertThat(rows("SELECT n, r FROM read_files('$/', schema => 'n INT, s"
                        + " STRUCT<a: INT>', rescuedDataColumn => 'r', mode => 'FAILFAST')"))
                .containsExactly(
                        "null,{\"n\":\"x\",\"more\":2,\"s\":{\"b\":2},\"_file_path\":\"" + folder + "/a.json\"}",
                        "1,null");
        assertThat(rows("SELECT n, _rescued_data:n FROM read_files('$/', schemaHints => 'n INT')"))
                .containsExactly("null,x", "1,null");
    }

    @Test
    void jsonIsInferredAcrossLinesAndFiles() throws IOException {
        write("j/a.json", "{\"b\": 1, \"a\": {\"x\": [1]}}\n[{\"b\": 2.5}, {\"c\": null}]");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("j/b.json.gz")))) {
            out.write("{\"a\": {\"y\": true}}\nbroken".getBytes(StandardCharsets.UTF_8));
        }
        write(
                "pretty.json",
                "[\n {\"n\": 1},\n {\"n\": 2}\n]".replace("},", "\n},").replace("2}", "2\n}"));

        assertColumns(
                "SELECT * FROM json.`$/j`",
                "_corrupt_record: STRING, a: STRUCT<x: ARRAY<BIGINT>, y: BOOLEAN>, b: DOUBLE, c: STRING");
        assertThat(rows("SELECT a.x[0], b, _corrupt_record FROM json.`$/j`"))
                .containsExactly("1,1.0,null", "null,2.5,null", "null,null,null", "null,null,null", "null,null,broken");
        assertFails("SELECT * FROM json.`$/pretty.json`", "multiLine");
        assertThat(rows("SELECT n FROM read_files('$/pretty.json', multiLine => true)"))
                .containsExactly("1", "2");
        assertThat(rows("SELECT v[1]:n FROM (SELECT v::ARRAY<VARIANT> v FROM"
                        + " read_files('$/pretty.json', multiLine => true, singleVariantColumn => 'v'))"))
                .containsExactly("2");
    }

    @Test
    void foldersGivePartitionsAndPatternsPickFiles() throws IOException {
        write("y=2023/c=a%2Fb/1.csv", "n,m\n1,5");
        write("y=2024/c=__HIVE_DEFAULT_PARTITION__/2.csv", "m,n\n6,2");
        write("_SUCCESS", "x");

        assertThat(rows("SELECT n, m, y + 1, c FROM read_files('$/')"))
                .containsExactly("1,5,2024,a/b", "2,6,2025,null");
        assertThat(rows("SELECT n FROM read_files('$/y={2023,20{25,26}}/*/[0-9].cs?')"))
                .containsExactly("1");
        assertThat(rows("SELECT n FROM read_files('$/', pathGlobFilter => '[^1]*')"))
                .containsExactly("2");
        assertThat(rows("SELECT value, y FROM text.`$/` WHERE c IS NULL")).containsExactly("m,n,2024", "6,2,2024");
        assertThat(rows("SELECT sum(length), max(content) FROM binaryFile.`$/`"))
                .containsExactly("14,n,m\n1,5");
        assertFails("SELECT * FROM csv.`$/z*`", "PATH_NOT_FOUND");
        assertFails("SELECT * FROM read_files('$/y=*/{a')", "pattern");
    }

    @Test
    void listShowsOneFolder() {
        run("CREATE VOLUME v");
        assertThat(rows("LIST '/Volumes/main/default/v'")).isEmpty();
        lake.files().write("/Volumes/main/default/v/t/a.json", "{\"n\":1}\n");

        assertThat(rows("LIST '/Volumes/main/default/v'"))
                .singleElement()
                .asString()
                .startsWith("/Volumes/main/default/v/t/,t/,0,");
        assertThat(lake.sql().query("LIST '/Volumes/main/default/v/t'").one().get("size"))
                .isEqualTo(8L);
        assertFails("LIST '/Volumes/main/default/v/none'", "PATH_NOT_FOUND");
    }

    @Test
    void noPathOrLinkLeavesItsRoot(@TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(folder.resolve("link.csv"), Files.writeString(elsewhere.resolve("private.csv"), "x"));
        try (MiniLake confined = MiniLake.builder().allowedRoots(folder).start()) {
            for (String path : List.of(
                    elsewhere + "/private.csv", elsewhere + "/*", folder + "/", folder + "/*.csv", "/data/../x")) {
                assertThatThrownBy(() -> confined.sql().execute("SELECT * FROM csv.`" + path + "`"))
                        .hasMessageMatching(".*(outside the folders|leads out|'\\.\\.').*");
            }
        }
    }

    @Test
    void aColumnThatIsInTheFileAndInItsFolderShiftsNoOther() throws IOException {
        write("t/year=2024/a.csv", "id,year,city\n1,1999,Bern\n");

        assertThat(rows("SELECT id, year, city FROM read_files('$/t')")).containsExactly("1,2024,Bern");
        assertThat(rows("SELECT id, year, city FROM csv.`$/t` WITH (header = 'true')"))
                .containsExactly("1,2024,Bern");
    }

    @Test
    void aTimestampInNanosecondsIsRefusedAsInSpark() throws SQLException {
        Path file = folder.resolve("nanos.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            duck.createStatement().execute("COPY (SELECT 1 AS i, TIMESTAMP_NS '2024-01-02' AS t) TO '" + file + "'");
        }
        assertFails("SELECT i FROM parquet.`" + file + "`", "PARQUET_TYPE_ILLEGAL");
        String read = "SELECT * FROM read_files('" + file + "', schema => '%s')";
        assertFails(read.formatted("t TIMESTAMP_NTZ"), "PARQUET_COLUMN_DATA_TYPE_MISMATCH", "nanoseconds");
        assertThat(rows(read.formatted("i INT"))).containsExactly("1");
        lake.tables().load("fixture", file);
        assertThat(rows("SELECT string(t) FROM fixture")).containsExactly("2024-01-02 00:00:00");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'{\"metadata\":{\"cut'",
                "'{\"metadata\":{\"\\xFF'::BLOB",
                "'{\"fields\":[7,{\"name\":\"other\",\"metadata\":{\"comment\":\"c\"}}]}'",
                "'{\"fields\":[{\"name\":\"s\",\"type\":{\"fields\":1},\"metadata\":{\"comment\":1}}]}'",
                "'{\"fields\":[{\"name\":\"s\",\"metadata\":{\"__COLLATIONS\":{\"s\":\"icu.martian\"}}}]}'",
                "'{\"fields\":[{\"name\":\"s\",\"type\":\"long\",\"metadata\":{\"__COLLATIONS\":[1]}}]}'"
            })
    void aSchemaInTheFooterThatIsDamagedOrDoesNotFitIsPassedOver(String value) throws IOException, SQLException {
        Path file = write("a.parquet", "");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            duck.createStatement()
                    .execute("COPY (SELECT 'a' AS s) TO '" + file
                            + "' (KV_METADATA {'org.apache.spark.sql.parquet.row.metadata': " + value + "})");
        }

        assertColumns("SELECT * FROM parquet.`$/a.parquet`", "s: STRING");
        assertThat(rows("SELECT * FROM parquet.`$/a.parquet`")).containsExactly("a");
    }
}
