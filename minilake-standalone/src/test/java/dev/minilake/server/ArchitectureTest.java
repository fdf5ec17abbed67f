package dev.minilake.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. They are here since this module sees all the others. */
class ArchitectureTest {
    private static final String CORE = "dev.minilake.internal..";
    private static final String SERVLET = "dev.minilake.servlet..";
    private static final String SERVER = "dev.minilake.server..";
    private static final String JUNIT = "dev.minilake.junit..";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.minilake");

    @Test
    void packagesOfCoreHaveNoCycles() {
        slices().matching("dev.minilake.internal.(**)")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void featuresHaveNoCycles() {
        // The root package is left out: MiniLake names each facade, and each facade uses Doc.
        slices().matching("dev.minilake.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        noClasses()
                .that()
                .resideOutsideOfPackages(CORE, SERVLET, SERVER, JUNIT)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(CORE, SERVLET, SERVER, JUNIT, "com..", "org.duckdb..", "org.slf4j..")
                .check(CLASSES);
    }

    @Test
    void coreKnowsNoHttp() {
        noClasses()
                .that()
                .resideInAPackage(CORE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta..", "org.eclipse.jetty..", "java.net.http..", "com.sun.net..")
                .check(CLASSES);
    }

    @Test
    void theServletAndTheServerSeeOnlyTheApi() {
        noClasses()
                .that()
                .resideInAnyPackage(SERVLET, SERVER)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(CORE, "org.duckdb..")
                .check(CLASSES);
    }

    @Test
    void theServletHasOnePublicClass() {
        classes()
                .that()
                .resideInAPackage(SERVLET)
                .and()
                .arePublic()
                .should()
                .haveSimpleName("MiniLakeServlet")
                .check(CLASSES);
    }

    @Test
    void stateBelongsToInstances() {
        fields().that().areStatic().should().beFinal().check(CLASSES);
    }
}
