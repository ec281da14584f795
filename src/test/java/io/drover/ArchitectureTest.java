package io.drover;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.drover");

    @ParameterizedTest
    @CsvSource({
        "provider,''",
        "observe,''",
        "delivery,provider observe",
        "failure,delivery provider observe",
        "competing,failure delivery provider observe",
        "dispatch,failure delivery provider observe",
        "component,competing dispatch failure delivery provider observe",
        "testing,component",
        "examples,''"
    })
    void aPackageUsesOnlyThoseBelowIt(String name, String below) {
        List<String> allowed = Stream.concat(Stream.of(name), Stream.of(below.split(" ")))
                .map(each -> "io.drover." + each)
                .toList();
        noClasses()
                .that()
                .resideInAPackage("io.drover." + name)
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are in other packages of Drover",
                        (JavaClass used) -> used.getPackageName().startsWith("io.drover.")
                                && !allowed.contains(used.getPackageName())))
                .check(CLASSES);
    }

    @Test
    void thePublicApiUsesNothingElseOfDrovers() {
        noClasses()
                .that()
                .resideInAPackage("io.drover")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.drover.*..")
                .check(CLASSES);
    }

    @Test
    void inTheLibraryOnlyTheProviderKnowsActiveMq() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.drover.provider", "io.drover.testing", "io.drover.app..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.activemq..")
                .check(CLASSES);
    }

    @Test
    void policiesKnowNoJmsCamelOrThreads() {
        noClasses()
                .that()
                .haveNameMatching("io\\.drover\\.\\w+\\.(\\w+Policy|KeyScheduler|Window|Breaker|Pacer)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("jakarta\\.jms\\..*|org\\.apache\\..*|java\\.lang\\.Thread")
                .check(CLASSES);
    }
}
