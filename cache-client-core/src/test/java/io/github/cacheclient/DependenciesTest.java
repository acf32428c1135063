package io.github.cacheclient;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/**
 * In an application, Maven may pick any version of a library that Boot does not manage, and an older one can lack our
 * classes or change stored bytes. A dependency that Boot manages is one whose version our POMs leave to Boot.
 */
class DependenciesTest {
    private static final String REQUIRED =
            "/project/dependencies/dependency[not(optional='true' or scope='test' or scope='provided')]";

    /** JSpecify has only annotations, which are not needed at run time. */
    private static final String HARMLESS = "groupId='io.github.cacheclient' or groupId='org.jspecify'";

    private static final String VERSION_IS_OURS =
            "version or artifactId=/project/dependencyManagement/dependencies/dependency/artifactId";
    private static final String SHADED = "concat(groupId, ':', artifactId)=//artifactSet/includes/include";

    @ParameterizedTest
    @ValueSource(strings = {"..", "../cache-client-core", "../cache-client-spring-boot-starter"})
    void requiresOnlyLibrariesThatBootManages(String module) throws Exception {
        Document pom = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new File(module, "pom.xml"));

        assertThat(select(pom, REQUIRED)).isNotEmpty();
        assertThat(select(
                        pom,
                        "%s[not(%s)][%s][not(%s)]/artifactId".formatted(REQUIRED, HARMLESS, VERSION_IS_OURS, SHADED)))
                .isEmpty();
        assertThat(select(pom, "//dependency[scope='import']/artifactId"))
                .isSubsetOf("spring-boot-dependencies", "junit-bom");
    }

    private static List<String> select(Document pom, String path) throws Exception {
        NodeList nodes = (NodeList) XPathFactory.newInstance().newXPath().evaluate(path, pom, XPathConstants.NODESET);
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < nodes.getLength(); i++) {
            texts.add(nodes.item(i).getTextContent());
        }
        return texts;
    }
}
