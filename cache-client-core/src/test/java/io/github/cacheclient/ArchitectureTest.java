package io.github.cacheclient;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("io.github.cacheclient");

    @Test
    void internalPackagesDependOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("read")
                .definedBy("..internal.read")
                .layer("local")
                .definedBy("..internal.local")
                .layer("filter")
                .definedBy("..internal.filter")
                .layer("value")
                .definedBy("..internal.value..")
                .layer("redis")
                .definedBy("..internal.redis")
                .whereLayer("read")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("local")
                .mayOnlyBeAccessedByLayers("read")
                .whereLayer("filter")
                .mayOnlyBeAccessedByLayers("read")
                .whereLayer("value")
                .mayOnlyBeAccessedByLayers("read", "local")
                .whereLayer("redis")
                .mayOnlyBeAccessedByLayers("read", "local", "filter")
                .check(CORE);
    }

    @Test
    void onlyTheFactoriesOfTheApiKnowTheInternals() {
        noClasses()
                .that()
                .resideInAPackage("io.github.cacheclient")
                .and()
                .doNotBelongToAnyOf(CacheClientBuilder.class, CacheCodec.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.github.cacheclient.internal..")
                .check(CORE);
    }

    @Test
    void onlyTheLettuceClassesNeedLettuce() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.Lettuce\\w+(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.lettuce..", "io.netty..")
                .check(CORE);
    }
}
