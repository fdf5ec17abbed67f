package dev.minilake.samples;

import dev.minilake.MiniLake;
import dev.minilake.servlet.MiniLakeServlet;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** A webapp with a lake inside it. The paths that are not mapped here stay the webapp's own. */
public final class MountedServlet {
    private MountedServlet() {}

    /** All that an existing webapp needs; call it from a {@code ServletContextListener}. */
    static void mount(ServletContext context, MiniLake lake) {
        context.addServlet("minilake", new MiniLakeServlet(lake))
                .addMapping("/api/*", "/.well-known/*", "/_minilake/*", "/ui/*");
    }

    static Tomcat startTomcat(MiniLake lake, int port, Path workDirectory) throws LifecycleException {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(workDirectory.toString());
        tomcat.setPort(port);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.addContext("", null).addServletContainerInitializer((classes, context) -> mount(context, lake), null);
        tomcat.start();
        return tomcat;
    }

    public static void main(String[] arguments) throws IOException, LifecycleException {
        try (MiniLake lake = MiniLake.start()) {
            Tomcat tomcat = startTomcat(lake, 8080, Files.createTempDirectory("tomcat"));
            System.out.println("DATABRICKS_HOST=http://127.0.0.1:8080");
            tomcat.getServer().await();
        }
    }
}
