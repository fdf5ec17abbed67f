package dev.minilake;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every failure that MiniLake reports. A failed SQL statement also has an {@link #errorClass()} and
 * a {@link #sqlState()}.
 */
public class MiniLakeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode errorCode;

    /** A failure with no underlying cause. */
    public MiniLakeException(ErrorCode errorCode, String message) {
        this(errorCode, message, null);
    }

    /** A failure brought about by {@code cause}. */
    public MiniLakeException(ErrorCode errorCode, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorCode = errorCode;
    }

    /** The code that the REST API sends as {@code error_code}. */
    public ErrorCode errorCode() {
        return errorCode;
    }

    /** The error class of a failed statement, such as {@code TABLE_OR_VIEW_NOT_FOUND}. */
    public Optional<String> errorClass() {
        return Optional.empty();
    }

    /** The SQLSTATE of a failed statement, such as {@code 42P01}. */
    public Optional<String> sqlState() {
        return Optional.empty();
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
