package dev.minilake;

/** How {@link MiniLake#start()} finds minilake-core through {@link java.util.ServiceLoader}. Not for users. */
public interface LakeProvider {
    /** Starts a lake. */
    MiniLake start(LakeSettings settings);
}
