package dev.minilake.internal.sql.function.encoding;

import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.sql.DataType.BINARY;
import static dev.minilake.sql.DataType.STRING;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES. The initialization vector, where the mode has one, is written before the ciphertext. */
public final class Ciphers {
    private static final int TAG_BITS = 128;
    private static final Expr EMPTY = literal("");

    private enum Mode {
        ECB("PKCS", "AES/ECB/PKCS5Padding", 0),
        CBC("PKCS", "AES/CBC/PKCS5Padding", 16),
        GCM("NONE", "AES/GCM/NoPadding", 12);

        private final String padding;
        private final String transformation;
        private final int vectorLength;

        Mode(String padding, String transformation, int vectorLength) {
            this.padding = padding;
            this.transformation = transformation;
            this.vectorLength = vectorLength;
        }
    }

    private Ciphers() {}

    public static List<Builtin> rows() {
        return List.of(
                decryption("aes_decrypt").nullable().java(BINARY, Ciphers::decrypt),
                function("aes_encrypt", BINARY, BINARY, STRING, STRING, BINARY, BINARY)
                        .nullable()
                        .defaults(literal("GCM"), literal("DEFAULT"), EMPTY, EMPTY)
                        .rule(call -> Exprs.drawn(
                                new Callee.Drawn("aes_encrypt", () -> a -> a.anyNull() ? null : encrypt(a), true),
                                BINARY,
                                call.args())),
                decryption("try_aes_decrypt").java(BINARY, Exprs.orNull(Ciphers::decrypt)));
    }

    private static Builtin decryption(String name) {
        return function(name, BINARY, BINARY, STRING, STRING, BINARY)
                .defaults(literal("GCM"), literal("DEFAULT"), EMPTY);
    }

    private static byte[] encrypt(Args a) {
        Mode mode = mode(a);
        byte[] vector = a.bytes(4);
        if (vector.length == 0) {
            vector = new byte[mode.vectorLength];
            new SecureRandom().nextBytes(vector);
        } else if (mode == Mode.ECB) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.AES_MODE_IV", "AES-ECB does not support initialization vectors (IVs).");
        } else if (vector.length != mode.vectorLength) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE.AES_IV_LENGTH",
                    "AES-%s needs an IV of %d bytes, but got %d.",
                    mode,
                    mode.vectorLength,
                    vector.length);
        }
        byte[] sealed = run(Cipher.ENCRYPT_MODE, mode, a.bytes(1), vector, a.bytes(5), a.bytes(0));
        return ByteBuffer.allocate(vector.length + sealed.length)
                .put(vector)
                .put(sealed)
                .array();
    }

    private static byte[] decrypt(Args a) {
        Mode mode = mode(a);
        byte[] input = a.bytes(0);
        if (input.length < mode.vectorLength + TAG_BITS / Byte.SIZE && mode != Mode.ECB) {
            throw failure("Input too short");
        }
        byte[] sealed = Arrays.copyOfRange(input, mode.vectorLength, input.length);
        return run(Cipher.DECRYPT_MODE, mode, a.bytes(1), Arrays.copyOf(input, mode.vectorLength), a.bytes(4), sealed);
    }

    private static Mode mode(Args a) {
        int keyLength = a.bytes(1).length;
        if (keyLength != 16 && keyLength != 24 && keyLength != 32) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE.AES_KEY_LENGTH",
                    "The value of parameter(s) `key` is invalid: expects 16, 24 or 32 bytes, but got %d bytes.",
                    keyLength);
        }
        String padding = a.string(3);
        return Arrays.stream(Mode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(a.string(2))
                        && (mode.padding.equalsIgnoreCase(padding) || padding.equalsIgnoreCase("DEFAULT")))
                .findFirst()
                .orElseThrow(() -> SqlError.of(
                        "UNSUPPORTED_FEATURE.AES_MODE",
                        "AES-%s with the padding %s is not supported.",
                        a.string(2),
                        padding));
    }

    private static byte[] run(int direction, Mode mode, byte[] key, byte[] vector, byte[] associated, byte[] input) {
        if (associated.length > 0 && mode != Mode.GCM) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.AES_MODE_AAD", "AES-%s does not support additional authenticated data.", mode);
        }
        try {
            Cipher cipher = Cipher.getInstance(mode.transformation);
            SecretKeySpec secret = new SecretKeySpec(key, "AES");
            if (mode == Mode.GCM) {
                cipher.init(direction, secret, new GCMParameterSpec(TAG_BITS, vector));
                cipher.updateAAD(associated);
            } else if (mode == Mode.CBC) {
                cipher.init(direction, secret, new IvParameterSpec(vector));
            } else {
                cipher.init(direction, secret);
            }
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw failure(String.valueOf(e.getMessage()));
        }
    }

    private static SqlError failure(String reason) {
        return SqlError.of(
                "INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR",
                "The value of parameter(s) `expr`, `key` is invalid: %s",
                reason);
    }
}
