package dev.minilake.samples.boot;

import dev.minilake.MiniLake;
import dev.minilake.servlet.MiniLakeServlet;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot application that serves the Databricks API beside its own routes, from one lake. */
@SpringBootApplication
public class ShopApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(ShopApplication.class, arguments);
    }

    /** Spring closes it when the application stops. */
    @Bean
    MiniLake lake() {
        MiniLake lake = MiniLake.start();
        lake.sql().execute("CREATE TABLE orders (id BIGINT, customer STRING)");
        return lake;
    }

    @Bean
    ServletRegistrationBean<MiniLakeServlet> databricksApi(MiniLake lake) {
        return new ServletRegistrationBean<>(
                new MiniLakeServlet(lake), "/api/*", "/.well-known/*", "/_minilake/*", "/sql/1.0/*");
    }

    record Order(long id, String customer) {}

    @RestController
    record Orders(MiniLake lake) {
        @GetMapping("/orders")
        List<Order> all() {
            return lake.sql().query("SELECT * FROM orders ORDER BY id").list(Order.class);
        }
    }
}
