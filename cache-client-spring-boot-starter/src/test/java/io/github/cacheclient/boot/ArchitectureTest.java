package io.github.cacheclient.boot;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void theStarterAndItsTestsUseNoneOfTheCoresInternals() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.github.cacheclient.internal..")
                .check(new ClassFileImporter().importPackages("io.github.cacheclient.boot"));
    }
}
