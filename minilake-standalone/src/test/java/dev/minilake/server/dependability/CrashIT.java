package dev.minilake.server.dependability;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a durable lake in the middle of its work, {@code -Dminilake.rounds} times. */
@Tag("load")
class CrashIT {
    @AutoClose("shutdownNow")
    final ExecutorService threads = Executors.newCachedThreadPool();

    @Test
    void everyAcknowledgedWriteSurvivesAndNothingIsHalfMade(@TempDir Path folder) throws Exception {
        List<Writer> writers = Writer.all("");
        Random random = new Random(1);
        int rounds = Integer.getInteger("minilake.rounds", 3);
        for (int round = 0; round <= rounds; round++) {
            // A killed server leaves its copy of DuckDB's library behind.
            Path temporary = Files.createDirectories(folder.resolve("tmp"));
            try (Stream<Path> left = Files.list(temporary)) {
                left.filter(file -> file.toString().endsWith(".so"))
                        .forEach(file -> file.toFile().delete());
            }
            List<Future<?>> running = new ArrayList<>();
            AtomicBoolean killed = new AtomicBoolean();
            try (ServerProcess server = ServerProcess.start(
                    temporary, "256m", "--data-dir", folder.resolve("lake").toString())) {
                for (Writer writer : writers) {
                    if (round == 0) {
                        writer.prepare(server.http());
                        writer.writeNext(server.http());
                    }
                    writer.verify(server.http());
                }
                if (round < rounds) {
                    writers.forEach(
                            writer -> running.add(threads.submit(() -> writeUntilKilled(writer, server, killed))));
                    Thread.sleep(200 + random.nextInt(600));
                }
                killed.set(true);
            }
            for (Future<?> writer : running) {
                writer.get();
            }
        }
        System.out.println(rounds + " kills, acknowledged writes: "
                + writers.stream()
                        .mapToInt(writer -> writer.acknowledged.size())
                        .sum());
    }

    private static Object writeUntilKilled(Writer writer, ServerProcess server, AtomicBoolean killed) throws Exception {
        try {
            while (true) {
                writer.writeNext(server.http());
            }
        } catch (IOException e) {
            assertThat(killed).as(e.toString()).isTrue();
            return writer;
        }
    }
}
