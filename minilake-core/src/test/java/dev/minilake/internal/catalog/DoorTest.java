package dev.minilake.internal.catalog;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.identity.Auth;
import dev.minilake.internal.lake.FrameAccess;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.statement.FrameSession;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.io.FrameReads;
import dev.minilake.internal.statement.io.FrameWrite;
import dev.minilake.internal.statement.io.FrameWrite.Mode;
import dev.minilake.internal.statement.io.FrameWrites;
import dev.minilake.internal.statement.session.Cursor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every way to data, times every missing privilege. A way works with only the privileges that it needs, and is refused
 * without any one of them, whatever else the caller holds.
 */
class DoorTest {
    private enum Need {
        CATALOG("catalog/main", "USE_CATALOG"),
        SCHEMA("schema/main.default", "USE_SCHEMA"),
        CREATE_TABLE("schema/main.default", "CREATE_TABLE"),
        CREATE_VOLUME("schema/main.default", "CREATE_VOLUME"),
        SELECT("table/main.default.pay", "SELECT"),
        MODIFY("table/main.default.pay", "MODIFY"),
        TAG("table/main.default.pay", "APPLY_TAG"),
        MANAGE("table/main.default.pay", "MANAGE"),
        SELECT_PLAIN("table/main.default.plain", "SELECT"),
        MODIFY_PLAIN("table/main.default.plain", "MODIFY"),
        SELECT_VIEW("table/main.default.v", "SELECT"),
        SELECT_FILE_VIEW("table/main.default.over_files", "SELECT"),
        SELECT_CLONE("table/main.default.shallow", "SELECT"),
        EXECUTE("function/main.default.f", "EXECUTE"),
        READ_VOLUME("volume/main.default.docs", "READ_VOLUME"),
        WRITE_VOLUME("volume/main.default.docs", "WRITE_VOLUME"),
        READ_FILES("external_location/b", "READ_FILES"),
        WRITE_FILES("external_location/b", "WRITE_FILES"),
        EXTERNAL_TABLE("external_location/b", "CREATE_EXTERNAL_TABLE"),
        EXTERNAL_VOLUME("external_location/b", "CREATE_EXTERNAL_VOLUME"),
        READ_ANY("any_file", "SELECT"),
        WRITE_ANY("any_file", "MODIFY");

        final String object;
        final String privilege;

        Need(String object, String privilege) {
            this.object = object;
            this.privilege = privilege;
        }
    }

    private record Way(String name, boolean changes, List<Need> needs, Consumer<MiniLake> use) {}

    /** In these, USE stands for USE CATALOG and USE SCHEMA. */
    private static final String READS = """
            USE SELECT | SELECT * FROM pay
            USE SELECT | SELECT (SELECT max(s) FROM IDENTIFIER('pay'))
            USE SELECT | EXECUTE IMMEDIATE 'TABLE pay'
            USE SELECT | BEGIN FOR r AS TABLE pay DO SELECT r.s; END FOR; END
            USE SELECT | SELECT * FROM pay VERSION AS OF 0
            USE SELECT | SELECT * FROM table_changes('pay', 0)
            USE SELECT | DESCRIBE HISTORY pay
            USE SELECT | DESCRIBE DETAIL pay
            USE SELECT | SELECT * FROM (DESCRIBE HISTORY pay)
            USE SELECT | DESCRIBE QUERY TABLE pay
            USE SELECT | SHOW PARTITIONS pay
            USE SELECT | ANALYZE TABLE pay COMPUTE STATISTICS
            USE SELECT | CACHE TABLE pay
            USE SELECT | CACHE SELECT * FROM pay
            USE SELECT | EXPLAIN TABLE pay
            USE SELECT MODIFY | EXPLAIN DELETE FROM pay
            USE SELECT | CREATE OR REPLACE TEMP TABLE held AS TABLE pay
            USE SELECT | CREATE OR REPLACE GLOBAL TEMP VIEW shared AS TABLE pay
            USE SELECT | CREATE OR REPLACE TEMP VIEW peek AS TABLE pay
            USE SELECT_VIEW | SELECT * FROM v
            USE SELECT_FILE_VIEW | SELECT * FROM over_files
            USE SELECT_CLONE | SELECT * FROM shallow
            USE EXECUTE | SELECT f()
            USE SELECT_PLAIN | SELECT * FROM plain
            USE SELECT_PLAIN | SELECT * FROM json.`dbfs:/mnt/plain`
            USE SELECT_PLAIN | SELECT * FROM json.`/dbfs/mnt//plain/`
            USE SELECT_PLAIN READ_ANY | SELECT * FROM json.`/mnt/pl*/*.json`
            USE SELECT_PLAIN READ_ANY | SELECT * FROM read_files('dbfs:/mnt', format => 'json')
            USE SELECT READ_FILES | SELECT * FROM parquet.`s3://b/hr/*/*/*.parquet`
            USE SELECT READ_FILES | SELECT * FROM parquet.`s3://b/{hr/pay,x}/p=1/*.parquet`
            USE READ_VOLUME READ_FILES | SELECT * FROM read_files('s3://b/docs', format => 'json')
            USE READ_VOLUME READ_FILES | SELECT * FROM json.`s3://b/docs` WITH (recursiveFileLookup = true)
            USE READ_VOLUME READ_FILES | SELECT * FROM json.`s3://b/docs/?/a.json`
            READ_FILES | SELECT * FROM delta.`s3://b/open`
            READ_FILES | SELECT * FROM parquet.`s3://b/op*/*.parquet`
            READ_FILES | LIST 's3://b/hr'
            READ_ANY | SELECT * FROM delta.`s3://elsewhere/t`
            """;

    private static final String CHANGES = """
            USE SELECT MODIFY | INSERT INTO pay VALUES ('x', 2)
            USE SELECT MODIFY | INSERT OVERWRITE pay VALUES ('x', 2)
            USE SELECT MODIFY | UPDATE pay SET s = 'x'
            USE SELECT MODIFY | DELETE FROM pay
            USE SELECT MODIFY | FROM range(1) INSERT INTO pay SELECT 'x', 2 INSERT INTO pay SELECT 'y', 3
            USE SELECT | CACHE TABLE cached AS TABLE pay
            USE MODIFY | ALTER TABLE pay REPLACE COLUMNS (s STRING, p INT, c INT)
            USE MANAGE CREATE_TABLE EXTERNAL_TABLE | ALTER TABLE pay SET LOCATION 's3://b/copy'
            USE SELECT MODIFY | TRUNCATE TABLE pay
            USE SELECT MODIFY | MERGE INTO pay USING (SELECT 1 AS p) o ON o.p = pay.p WHEN MATCHED THEN DELETE
            USE SELECT MODIFY | OPTIMIZE pay
            USE SELECT MODIFY | VACUUM pay
            USE SELECT MODIFY | REORG TABLE pay APPLY (PURGE)
            USE SELECT MODIFY | FSCK REPAIR TABLE pay DRY RUN
            USE SELECT MODIFY | ALTER TABLE pay DROP FEATURE deletionVectors
            USE SELECT MODIFY | CONVERT TO DELTA parquet.`s3://b/hr/pay`
            USE SELECT MODIFY MANAGE | CONVERT TO DELTA pay
            READ_FILES WRITE_FILES | INSERT OVERWRITE DIRECTORY 's3://b/out' USING json SELECT 1
            USE READ_VOLUME WRITE_VOLUME | INSERT OVERWRITE DIRECTORY 's3://b/docs/v/out' USING json SELECT 1
            USE SELECT MODIFY | RESTORE pay TO VERSION AS OF 0
            USE SELECT MODIFY | DELETE FROM delta.`s3a://b/hr//pay/`
            USE SELECT MODIFY | ALTER TABLE delta.`s3://b/./hr/pay` ADD COLUMN c INT
            USE SELECT MODIFY | CREATE OR REPLACE TABLE delta.`s3://b//hr/pay` AS SELECT 1 AS a
            USE MODIFY | ALTER TABLE pay ADD COLUMN c INT
            USE MODIFY CREATE_TABLE EXTERNAL_TABLE | CREATE OR REPLACE TABLE pay (a INT)
            USE MANAGE CREATE_TABLE EXTERNAL_TABLE | CREATE OR REPLACE TABLE pay (a INT) LOCATION 's3://b/new'
            USE SELECT MODIFY | ALTER TABLE pay ADD CONSTRAINT k CHECK (p > 0)
            USE TAG | ALTER TABLE pay SET TAGS ('a' = 'b')
            USE MANAGE | DROP TABLE pay
            USE MANAGE | GRANT SELECT ON pay TO users
            USE MANAGE EXECUTE | ALTER TABLE pay SET ROW FILTER f ON ()
            USE SELECT CREATE_TABLE | CREATE TABLE t AS TABLE pay
            USE SELECT CREATE_TABLE | CREATE TABLE t LIKE pay
            USE SELECT CREATE_TABLE | CREATE TABLE t CLONE pay
            USE SELECT CREATE_TABLE | CREATE TABLE t SHALLOW CLONE delta.`s3://b/hr//pay`
            USE SELECT CREATE_TABLE | CREATE VIEW w AS TABLE pay
            USE CREATE_TABLE EXTERNAL_TABLE | CREATE TABLE t LOCATION 's3://b/open'
            USE CREATE_TABLE READ_ANY WRITE_ANY | CREATE TABLE t LOCATION 's3://elsewhere/t'
            USE CREATE_VOLUME EXTERNAL_VOLUME | CREATE EXTERNAL VOLUME w LOCATION 's3a://b//w'
            USE SELECT MODIFY READ_VOLUME | COPY INTO pay FROM '/Volumes/main/default/docs' FILEFORMAT = JSON
            USE SELECT MODIFY READ_VOLUME READ_FILES | COPY INTO pay FROM 's3://b/docs' FILEFORMAT = JSON \
            FILES = ('v/a.json')
            USE SELECT MODIFY READ_VOLUME READ_FILES | COPY INTO pay FROM 's3://b' FILEFORMAT = JSON \
            PATTERN = 'docs/*/*.json'
            USE READ_VOLUME WRITE_VOLUME | CREATE TABLE delta.`s3://b/docs//v/t` (a INT)
            READ_FILES WRITE_FILES | DELETE FROM delta.`s3://b/open`
            READ_ANY WRITE_ANY | DELETE FROM delta.`s3://elsewhere/t`
            """;

    private static final String FILE = "/Volumes/main/default/docs/a.json";

    @AutoClose
    final MiniLake lake = MiniLake.builder().auth(Auth.ENFORCE).start();

    private final List<Way> ways = new ArrayList<>();

    @TestFactory
    Stream<DynamicTest> eachWayNeedsEachOfItsPrivilegesAndNoOther(@TempDir Path folder) throws IOException {
        fill();
        READS.lines().forEach(line -> statement(line, false));
        CHANGES.lines().forEach(line -> statement(line, true));
        spellings(folder);
        fileApis();
        otherApis();
        dataFrames();
        lake.snapshot();
        return ways.stream().map(way -> dynamicTest(way.name, () -> check(way)));
    }

    private void fill() {
        lake.identity().createUser("ana");
        lake.resources("storage-credentials").create(Doc.of("name", "c", "aws_iam_role", Doc.of("role_arn", "r")));
        lake.resources("external-locations").create(Doc.of("name", "b", "url", "s3://b", "credential_name", "c"));
        lake.sql().execute("CREATE EXTERNAL VOLUME docs LOCATION 's3://b/docs/v'");
        lake.files().write(FILE, "{\"s\": \"secret\"}");
        lake.sql().script("""
                CREATE TABLE pay PARTITIONED BY (p) LOCATION 's3://b/hr/pay'
                  TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.enableDeletionVectors = true)
                  AS SELECT 'secret' AS s, 1 AS p;
                CREATE TABLE plain USING json LOCATION 'dbfs:/mnt/plain' AS SELECT 'secret' AS s;
                CREATE TABLE shallow SHALLOW CLONE pay;
                CREATE TABLE delta.`s3://b/copy` AS TABLE pay;
                CREATE VIEW v AS TABLE pay;
                CREATE VIEW over_files AS SELECT s FROM json.`s3://b/docs/v`;
                CREATE FUNCTION f() RETURN (SELECT count(*) > 0 FROM plain);
                CREATE TABLE delta.`s3://b/open` AS SELECT 1 AS a;
                CREATE TABLE delta.`s3://elsewhere/t` AS SELECT 1 AS a""");
    }

    private void spellings(Path folder) throws IOException {
        Path bucket = lake.files().localPath(FILE).getParent().getParent().getParent();
        Path link = Files.createSymbolicLink(folder.resolve("link"), bucket);
        List<String> roots = List.of(
                "s3://b", "s3a://b/", "S3N://b/.", bucket.toString(), "file://" + bucket + "/x/..", link.toString());
        for (String root : roots) {
            for (String use : List.of(
                    "TABLE delta.`%s`",
                    "SELECT * FROM delta_scan('%s/')",
                    "DESCRIBE HISTORY delta.`%s`",
                    "SELECT * FROM table_changes_by_path('%s', 0)",
                    "TABLE parquet.`%s/p=1`",
                    "TABLE text.`%s/_delta_log`",
                    "LIST '%s'")) {
                statement("USE SELECT | " + use.formatted(root + "/hr/pay"), false);
            }
        }
        List<String> volumes = new ArrayList<>(List.of(
                "/Volumes/main/default/docs",
                "dbfs:/Volumes/MAIN/default//Docs/.",
                "/dbfs/Volumes/main/default/docs",
                "file:/Volumes/main/default/docs"));
        roots.forEach(root -> volumes.add(root + "/docs/v"));
        for (String volume : volumes) {
            for (String use : List.of("TABLE json.`%s/a.json`", "SELECT * FROM read_files('%s/*.json')", "LIST '%s'")) {
                statement("USE READ_VOLUME | " + use.formatted(volume), false);
            }
        }
    }

    private void fileApis() {
        String plain = lake.dbfs().list("/mnt/plain").get(0).path();
        way("Files: read", false, "USE READ_VOLUME", ana -> ana.files().readText(FILE));
        way("Files: list", false, "USE READ_VOLUME", ana -> ana.files().list("/Volumes/main/default/docs"));
        way(
                "Files: write",
                true,
                "USE READ_VOLUME WRITE_VOLUME",
                ana -> ana.files().write(FILE, "x"));
        way(
                "Files: delete",
                true,
                "USE READ_VOLUME WRITE_VOLUME",
                ana -> ana.files().delete(FILE));
        way("DBFS: read a volume", false, "USE READ_VOLUME", ana -> ana.dbfs().readText("/" + FILE));
        way(
                "DBFS: move from a volume",
                true,
                "USE READ_VOLUME WRITE_VOLUME",
                ana -> ana.dbfs().move(FILE, "/a"));
        way("DBFS: read a table", false, "USE SELECT_PLAIN", ana -> ana.dbfs().readText(plain));
        way("DBFS: list a table", false, "USE SELECT_PLAIN", ana -> ana.dbfs().list("/mnt//plain"));
        String writer = "USE SELECT_PLAIN MODIFY_PLAIN";
        way("DBFS: write to a table", true, writer, ana -> ana.dbfs().write("/mnt/plain/b.json", "{}"));
        way(
                "DBFS: add to another's upload",
                true,
                writer,
                ana -> ana.dbfs().addBlock(lake.dbfs().create(plain, true), new byte[1]));
        way("DBFS: move a table's parent", true, writer, ana -> ana.dbfs().move("/mnt", "/mine"));
        way("DBFS: delete a table's parent", true, writer, ana -> ana.dbfs().delete("/mnt", true));
    }

    private void dataFrames() {
        Map<String, String> none = Map.of();
        Relation row = new FrameStep.Queried(SqlParser.query("SELECT 'x' AS s, 2 AS p"));
        Name pay = Name.of("pay");
        reader("USE SELECT", "a table", none, reads -> reads.table(pay));
        reader(
                "USE SELECT",
                "a version",
                Map.of("versionAsOf", "0"),
                reads -> reads.load(null, List.of("s3://b/hr/pay"), List.of()));
        reader(
                "USE SELECT",
                "changes",
                Map.of("readChangeFeed", "true", "startingVersion", "0"),
                reads -> reads.table(pay));
        reader(
                "USE SELECT READ_FILES",
                "a table's files",
                none,
                reads -> reads.load("parquet", List.of("s3://b/open/*.parquet", "s3://b/hr/pay/p=1"), List.of()));
        reader("USE READ_VOLUME", "a volume", none, reads -> reads.load("binaryFile", List.of(FILE), List.of()));
        reader("READ_ANY", "any path", none, reads -> reads.load("delta", List.of("s3://elsewhere/t"), List.of()));
        for (Mode mode : List.of(Mode.APPEND, Mode.OVERWRITE, Mode.INSERT, Mode.OVERWRITE_PARTITIONS)) {
            writer("USE SELECT MODIFY", FrameWrite.of(row, pay, mode, null, none, List.of()));
        }
        writer(
                "USE SELECT MODIFY CREATE_TABLE EXTERNAL_TABLE",
                FrameWrite.of(row, pay, Mode.REPLACE, null, none, List.of()));
        writer(
                "USE SELECT MODIFY CREATE_TABLE EXTERNAL_TABLE",
                FrameWrite.of(row, pay, Mode.OVERWRITE, null, Map.of("overwriteSchema", "true"), List.of()));
        writer("USE CREATE_TABLE", FrameWrite.of(row, Name.of("fresh"), Mode.APPEND, null, none, List.of()));
        for (String line : List.of(
                "USE SELECT MODIFY | delta s3://b/hr/pay",
                "USE SELECT_PLAIN MODIFY_PLAIN | json dbfs:/mnt/plain",
                "USE READ_VOLUME WRITE_VOLUME | csv /Volumes/main/default/docs/out",
                "READ_FILES WRITE_FILES | delta s3://b/new",
                "READ_ANY WRITE_ANY | parquet s3://elsewhere/new")) {
            String[] parts = line.split(" \\| | (?=\\S*/)", -1);
            writer(parts[0], FrameWrite.of(row, null, Mode.OVERWRITE, parts[1], Map.of("path", parts[2]), List.of()));
        }
    }

    private void reader(String needs, String what, Map<String, String> options, Function<FrameReads, Relation> read) {
        way(
                "spark.read: " + what,
                false,
                needs,
                ana -> inFrameSession(
                        ana,
                        context -> context.evaluator()
                                .query(context.analyzer()
                                        .frame(read.apply(new FrameReads(context, options)))
                                        .query())
                                .close()));
    }

    private void writer(String needs, FrameWrite write) {
        way(
                "df.write: " + write.mode() + " " + write.options(),
                true,
                needs,
                ana -> inFrameSession(ana, context -> FrameWrites.run(context, write)));
    }

    private static void inFrameSession(MiniLake caller, Consumer<StatementContext> work) {
        try (FrameSession session = FrameAccess.of(caller).open()) {
            session.prepare("DataFrame", false, context -> {
                        work.accept(context);
                        return Cursor.empty();
                    })
                    .run()
                    .close();
        }
    }

    private void otherApis() {
        String id = lake.tables().get("main.default.pay").doc().text("table_id");
        credentials("USE SELECT", "table", Doc.of("table_id", id, "operation", "READ"));
        credentials("USE SELECT MODIFY", "table", Doc.of("table_id", id, "operation", "READ_WRITE"));
        credentials("USE SELECT", "path", Doc.of("url", "s3a://b/hr//pay", "operation", "PATH_READ"));
        credentials("USE SELECT READ_FILES", "path", Doc.of("url", "s3://b/hr/%70ay", "operation", "PATH_READ"));
        credentials(
                "USE SELECT MODIFY READ_FILES WRITE_FILES",
                "path",
                Doc.of("url", "s3://b/hr", "operation", "PATH_READ_WRITE"));
        way(
                "a managed volume at a location",
                true,
                "USE CREATE_VOLUME EXTERNAL_VOLUME",
                ana -> ana.volumes()
                        .create(Doc.of(
                                "catalog_name",
                                "main",
                                "schema_name",
                                "default",
                                "name",
                                "w",
                                "storage_location",
                                "s3://b/open")));
        way(
                "a view over REST",
                true,
                "USE SELECT CREATE_TABLE",
                ana -> ana.tables().createView("main.default.w", "TABLE pay"));
        way("JDBC", false, "USE SELECT", ana -> {
            try (Connection connection = ana.sql().dataSource().getConnection()) {
                connection.createStatement().executeQuery("TABLE pay").next();
            } catch (SQLException e) {
                throw new IllegalStateException(e.getMessage(), e);
            }
        });
        String warehouse = lake.warehouses().list().get(0).id();
        way("a warehouse", false, "USE SELECT", ana -> {
            Doc status = ana.statements()
                    .execute(Doc.of("warehouse_id", warehouse, "statement", "TABLE pay"))
                    .doc()
                    .doc("status");
            requireEqual("SUCCEEDED", status.text("state"), status);
        });
        lake.workspace().write("/Shared/q.sql", "TABLE pay");
        Doc task = Doc.of(
                "task_key",
                "q",
                "sql_task",
                Doc.of("warehouse_id", warehouse, "file", Doc.of("path", "/Shared/q.sql")));
        way("a job", false, "USE SELECT", ana -> {
            long run = ana.jobs().submit(Doc.of("tasks", List.of(task))).id();
            Doc state = ana.jobs().await(run, Duration.ofMinutes(1)).doc().doc("state");
            requireEqual(
                    "SUCCESS",
                    state.text("result_state"),
                    ana.jobs().output(run).doc());
        });
    }

    private static void requireEqual(String wanted, String found, Doc details) {
        if (!wanted.equals(found)) {
            throw new IllegalStateException(details.toJson());
        }
    }

    private void credentials(String needs, String kind, Doc request) {
        way(
                "credentials for " + request,
                false,
                needs,
                ana -> ana.resources("temporary-credentials").call(kind, request));
    }

    private void statement(String line, boolean changes) {
        String[] parts = line.split(" \\| ", 2);
        way(parts[1], changes, parts[0], ana -> ana.sql().execute(parts[1]));
    }

    private void way(String name, boolean changes, String needs, Consumer<MiniLake> use) {
        ways.add(new Way(
                name,
                changes,
                Stream.of(needs.replace("USE", "CATALOG SCHEMA").split(" "))
                        .map(Need::valueOf)
                        .toList(),
                use));
    }

    private void check(Way way) {
        MiniLake ana = lake.as("ana");
        try {
            for (Need missing : way.needs) {
                hold(Stream.of(Need.values()).filter(need -> need != missing).toList());
                assertThatThrownBy(() -> way.use.accept(ana), "%s", way.name + " without " + missing)
                        .as("%s without %s", way.name, missing)
                        .hasMessageContaining("does not have " + missing.privilege.replace('_', ' ') + " on");
            }
            hold(way.needs);
            assertThatCode(() -> way.use.accept(ana)).as(way.name).doesNotThrowAnyException();
        } finally {
            if (way.changes) {
                lake.restore();
            }
        }
    }

    private void hold(List<Need> held) {
        for (Need need : Need.values()) {
            Doc change = Doc.of("principal", "ana", held.contains(need) ? "add" : "remove", List.of(need.privilege));
            lake.resources("grants").update(need.object, Doc.of("changes", List.of(change)));
        }
    }
}
