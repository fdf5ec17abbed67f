package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.servlet.MiniLakeServlet;
import java.nio.file.Path;
import org.apache.catalina.Context;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The servlet as a web.xml would declare it: by class name, under a context path and a prefix. */
class TomcatTest extends ServletContract {
    private static final Tomcat TOMCAT = new Tomcat();

    @TempDir
    static Path directory;

    @BeforeAll
    static void start() throws Exception {
        TOMCAT.setSilent(true);
        TOMCAT.setBaseDir(directory.toString());
        TOMCAT.setPort(0);
        TOMCAT.getConnector().setProperty("address", "127.0.0.1");
        TOMCAT.getConnector().setEncodedSolidusHandling("passthrough");
        Context context = TOMCAT.addContext("/shop/v2", null);
        Wrapper servlet = Tomcat.addServlet(context, "lake", MiniLakeServlet.class.getName());
        servlet.addInitParameter("data-dir", directory.resolve("lake").toString());
        servlet.addInitParameter("cors-origins", "https://first.example, " + ALLOWED_ORIGIN + "/");
        servlet.addMapping("/lake/*");
        TOMCAT.start();
    }

    @AfterAll
    static void undeployingReleasesTheDataDirectory() throws Exception {
        TOMCAT.stop();
        TOMCAT.destroy();
        assertThat(directory.resolve("lake")).isNotEmptyDirectory();
        MiniLake.builder().dataDirectory(directory.resolve("lake")).start().close();
    }

    @Override
    String host() {
        return "http://127.0.0.1:" + TOMCAT.getConnector().getLocalPort() + "/shop/v2/lake";
    }
}
