package dev.minilake.internal.sql.function.encoding;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The 32-bit MurmurHash3. */
public final class Murmur3 {
    private Murmur3() {}

    /** Spark's variant, which mixes each byte after the last whole word as a word of its own. */
    public static long ofSql(byte[] bytes, long seed) {
        ByteBuffer input = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int hash = (int) seed;
        while (input.hasRemaining()) {
            int word = input.remaining() >= Integer.BYTES ? input.getInt() : input.get();
            hash = Integer.rotateLeft(hash ^ Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593, 13) * 5
                    + 0xe6546b64;
        }
        hash ^= bytes.length;
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }
}
