package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ShopListTest {
    private static final RunningSample APP = RunningSample.shared();

    @Test
    void pagesFollowEachOtherAndEachIsLoadedOnce() {
        List<String> firstSix = ids("typeId=1&size=6");

        assertThat(firstSix).hasSize(6);
        assertThat(ids("typeId=1&size=3&page=2")).isEqualTo(firstSix.subList(3, 6));
        assertThat(list("typeId=1&size=6").findValuesAsString("typeId")).containsOnly("1");
        assertThat(ids("typeId=1&size=100&page=1000")).isEmpty();
        assertThat(APP.queriesDuring(() -> assertThat(ids("typeId=1&size=6")).isEqualTo(firstSix)))
                .isZero();
    }

    @Test
    void aNewShopShiftsEveryPageOfItsListsWithoutAScanAndOtherListsStayCached() {
        List<String> first = ids("typeId=3&size=1");
        ids("typeId=3&size=1&page=2");
        long shops = list("").required("total").asLong();
        ids("typeId=1");
        long scans = RedisServer.shared().calls("scan");

        String added = APP.send("POST", "/shops", form(3, "0.50")).text("id");

        assertThat(ids("typeId=3&size=1")).containsExactly(added);
        assertThat(ids("typeId=3&size=1&page=2")).isEqualTo(first);
        assertThat(list("").required("total").asLong()).isEqualTo(shops + 1);
        assertThat(APP.queriesDuring(() -> ids("typeId=1"))).isZero();
        assertThat(RedisServer.shared().calls("scan")).isEqualTo(scans);
    }

    @Test
    void aShopThatChangesItsTypeLeavesOneListAndJoinsAnother() {
        APP.send("PUT", "/shops/704", form(4, "0.00"));
        assertThat(ids("typeId=4")).startsWith("704");
        assertThat(ids("typeId=5")).doesNotContain("704");
        assertThat(list("").at("/shops/0/typeId").asLong()).isEqualTo(4);

        APP.send("PUT", "/shops/704", form(5, "0.00"));

        assertThat(ids("typeId=4")).doesNotContain("704");
        assertThat(ids("typeId=5")).startsWith("704");
        assertThat(list("").at("/shops/0/typeId").asLong()).isEqualTo(5);
    }

    private static String form(int typeId, String price) {
        return """
                {"name": "Listed", "typeId": %d, "address": "1 Quay Road", "averagePrice": %s}""".formatted(typeId, price);
    }

    private static JsonNode list(String query) {
        return APP.get("/shop-list?" + query).json();
    }

    private static List<String> ids(String query) {
        return list(query).required("shops").findValuesAsString("id");
    }
}
