package dev.minilake.server.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.server.Programs;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModulePathIT {
    @Test
    void theJarsAreModulesWithStableNamesAndNoSplitPackage() {
        Path[] jars = Stream.of("api", "core", "servlet", "standalone")
                .map(name -> "minilake-" + name)
                .map(name -> Programs.ROOT.resolve(
                        name + "/target/" + name + "-" + System.getProperty("minilake.version") + ".jar"))
                .toArray(Path[]::new);

        List<ModuleDescriptor> modules = ModuleFinder.of(jars).findAll().stream()
                .map(ModuleReference::descriptor)
                .toList();

        assertThat(modules)
                .extracting(ModuleDescriptor::name)
                .containsExactlyInAnyOrder(
                        "dev.minilake", "dev.minilake.core", "dev.minilake.servlet", "dev.minilake.server");
        assertThat(modules).flatExtracting(ModuleDescriptor::packages).doesNotHaveDuplicates();
    }
}
