package dev.minilake.server.sdks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.core.error.platform.NotFound;
import com.databricks.sdk.service.files.CreateDirectoryRequest;
import com.databricks.sdk.service.files.Delete;
import com.databricks.sdk.service.files.DirectoryEntry;
import com.databricks.sdk.service.files.FileInfo;
import com.databricks.sdk.service.files.ListDirectoryContentsRequest;
import com.databricks.sdk.service.files.Move;
import com.databricks.sdk.service.files.Put;
import com.databricks.sdk.service.files.UploadRequest;
import com.databricks.sdk.service.workspace.ExportFormat;
import com.databricks.sdk.service.workspace.ExportRequest;
import com.databricks.sdk.service.workspace.Import;
import com.databricks.sdk.service.workspace.ImportFormat;
import com.databricks.sdk.service.workspace.Language;
import com.databricks.sdk.service.workspace.ObjectInfo;
import dev.minilake.server.MiniLakeServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JavaSdkFilesIT {
    @AutoClose
    private final MiniLakeServer server = MiniLakeServer.start();

    private final WorkspaceClient client =
            new WorkspaceClient(new DatabricksConfig().setHost(server.url()).setToken("dev"));

    private final byte[] content = new byte[2_500_000];

    JavaSdkFilesIT() {
        new Random(1).nextBytes(content);
    }

    @Test
    void filesOfAVolume() throws IOException {
        String folder = "/Volumes/main/default/v/in";
        String file = folder + "/a b+c%#?.bin";
        server.lake().volumes().create("main.default.v");
        client.files().createDirectory(new CreateDirectoryRequest().setDirectoryPath(folder + "/sub"));
        client.files().upload(new UploadRequest().setFilePath(file).setContents(new ByteArrayInputStream(content)));

        try (InputStream download = client.files().download(file).getContents()) {
            assertThat(download.readAllBytes()).isEqualTo(content);
        }
        assertThat(client.files().getMetadata(file).getContentLength()).isEqualTo(content.length);
        assertThat(client.files()
                        .listDirectoryContents(new ListDirectoryContentsRequest()
                                .setDirectoryPath(folder)
                                .setPageSize(1L)))
                .extracting(DirectoryEntry::getPath)
                .containsExactly(file, folder + "/sub/");
        client.files().getDirectoryMetadata(folder + "/sub");
        client.files().deleteDirectory(folder + "/sub");
        client.files().delete(file);
        assertThatThrownBy(() -> client.files().download(file)).isInstanceOf(NotFound.class);
    }

    @Test
    void dbfsStreamsThroughHandles() throws IOException {
        client.dbfs().mkdirs("/in");
        client.dbfs().write(Path.of("/in/a"), content);
        client.dbfs().put(new Put().setPath("/in/b").setContents("AQI="));
        client.dbfs().move(new Move().setSourcePath("/in").setDestinationPath("/out"));

        assertThat(client.dbfs().readAllBytes(Path.of("/out/a"))).isEqualTo(content);
        assertThat(client.dbfs().getStatus("/out/b").getFileSize()).isEqualTo(2);
        assertThat(client.dbfs().recursiveList("/"))
                .extracting(FileInfo::getPath)
                .containsExactly("/out", "/out/a", "/out/b");
        client.dbfs().delete(new Delete().setPath("/out").setRecursive(true));
        assertThatThrownBy(() -> client.dbfs().getStatus("/out")).isInstanceOf(NotFound.class);
    }

    @Test
    void notebooksOfTheWorkspace() {
        client.workspace().mkdirs("/Shared/etl");
        client.workspace()
                .importContent(new Import()
                        .setPath("/Shared/etl/q")
                        .setFormat(ImportFormat.SOURCE)
                        .setLanguage(Language.SQL)
                        .setContent(Base64.getEncoder().encodeToString("SELECT 1".getBytes(StandardCharsets.UTF_8))));

        String exported = client.workspace()
                .export(new ExportRequest().setPath("/Shared/etl/q").setFormat(ExportFormat.SOURCE))
                .getContent();
        assertThat(Base64.getDecoder().decode(exported))
                .asString()
                .isEqualTo("-- Databricks notebook source\nSELECT 1");
        assertThat(client.workspace().list("/Shared/etl"))
                .extracting(ObjectInfo::getLanguage)
                .containsExactly(Language.SQL);
        client.workspace()
                .delete(new com.databricks.sdk.service.workspace.Delete()
                        .setPath("/Shared/etl")
                        .setRecursive(true));
        assertThatThrownBy(() -> client.workspace().getStatus("/Shared/etl/q")).isInstanceOf(NotFound.class);
    }
}
