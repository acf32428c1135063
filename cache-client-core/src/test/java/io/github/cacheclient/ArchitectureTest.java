package io.github.cacheclient;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("io.github.cacheclient");

    /** A package may use those after it. */
    private static final List<String> LAYERS = List.of(
            "client",
            "read",
            "tx",
            "write",
            "region",
            "lease",
            "local",
            "tag",
            "filter",
            "fleet",
            "format..",
            "codec..",
            "redis.node",
            "redis.driver",
            "redis",
            "concurrent");

    @Test
    void internalPackagesDependOneWay() {
        for (int i = 1; i < LAYERS.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage("..internal." + LAYERS.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(LAYERS.stream()
                            .limit(i)
                            .map(layer -> "..internal." + layer)
                            .toArray(String[]::new))
                    .allowEmptyShould(true)
                    .check(CORE);
        }
    }

    @Test
    void onlyTheFactoriesOfTheApiKnowTheInternals() {
        noClasses()
                .that()
                .resideInAPackage("io.github.cacheclient")
                .and()
                .doNotBelongToAnyOf(CacheClientBuilder.class, CacheCodec.class, RebuildExecutor.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.github.cacheclient.internal..")
                .check(CORE);
    }

    @ParameterizedTest
    @CsvSource({"Lettuce, io.lettuce..", "Lettuce, io.netty..", "Jedis, redis.clients..", "Redisson, org.redisson.."})
    void onlyADriversOwnClassesNeedIt(String driver, String itsPackage) {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\." + driver + "\\w+(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(itsPackage)
                .check(CORE);
    }
}
