package dev.minilake.internal.lake;

import dev.minilake.LakeProvider;
import dev.minilake.LakeSettings;
import dev.minilake.MiniLake;

/** What {@link MiniLake#start()} finds. */
public final class CoreProvider implements LakeProvider {
    @Override
    public MiniLake start(LakeSettings settings) {
        return Lake.open(settings);
    }
}
