package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** What a task prints. As on Databricks, only the last 5 MB are kept. */
public final class TaskLog {
    static final int MAX_BYTES = 5 * 1024 * 1024;

    private ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private long written;

    public synchronized void write(byte[] buffer, int length) {
        bytes.write(buffer, 0, length);
        written += length;
        if (bytes.size() > 2 * MAX_BYTES) {
            byte[] all = bytes.toByteArray();
            bytes = new ByteArrayOutputStream();
            bytes.write(all, all.length - MAX_BYTES, MAX_BYTES);
        }
    }

    public void line(String text) {
        byte[] encoded = (text + "\n").getBytes(StandardCharsets.UTF_8);
        write(encoded, encoded.length);
    }

    public synchronized String text() {
        byte[] all = bytes.toByteArray();
        int kept = Math.min(all.length, MAX_BYTES);
        return new String(all, all.length - kept, kept, StandardCharsets.UTF_8);
    }

    /** The log as the fields of a run's output. */
    synchronized Doc fields() {
        return written == 0 ? Doc.EMPTY : Doc.of("logs", text(), "logs_truncated", written > MAX_BYTES);
    }
}
