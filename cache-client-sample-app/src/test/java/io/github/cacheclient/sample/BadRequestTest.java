package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.sample.RunningSample.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadRequestTest {
    private static final RunningSample APP = RunningSample.shared();
    private static final String FORM = ShopServiceTest.form("Changed");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET  | /shops/abc                          | 400 | id: expected a whole number
            GET  | /shops/99999999999999999999         | 400 | id: expected a whole number
            GET  | /shops/-1                           | 404 | no shop -1
            GET  | /shops/1?strategy=fastest           | 400 | strategy: expected one of pass-through, mutex, logical-expire
            GET  | /shops                              | 400 | ids
            GET  | /shops?ids=1,x                      | 400 | ids: expected a whole number
            GET  | /shops?ids=1,,2                     | 400 | ids:
            GET  | /shop-list?page=0                   | 400 | page:
            GET  | /shop-list?page=1001                | 400 | page:
            GET  | /shop-list?page=two                 | 400 | page: expected a whole number
            GET  | /shop-list?size=0                   | 400 | size:
            GET  | /shop-list?size=101                 | 400 | size:
            GET  | /shop-list?typeId=9                 | 400 | typeId: must be one of
            POST | /drills/flood/protected             | 404 | hot-key
            POST | /drills/hot-key/both                | 400 | side: expected one of unprotected, protected
            POST | /drills/hot-key/protected?seconds=0 | 400 | seconds:
            POST | /drills/hot-key/protected?seconds=21| 400 | seconds:
            GET  | /drills/hot-key/protected           | 405 | GET
            """)
    void aBadUrlIsRefusedWithItsCause(String method, String path, int status, String cause) {
        assertRefused(APP.send(method, path, ""), status, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "Changed"   | " "         | name:
            "typeId": 2 | "typeId": 9 | typeId: must be one of
            "typeId": 2 | "typeId": 2.5 | typeId: wrong type
            "typeId": 2,| ''          | typeId:
            12.50       | -1          | averagePrice:
            12.50       | 1.005       | averagePrice:
            12.50       | 1e999999999 | averagePrice:
            12.50       | "cheap"     | averagePrice: wrong type
            12.50       | 1, "stars": 5 | stars: no such field
            }           | ''          | JSON object
            """)
    void aBadFormIsRefusedWithItsCauseAndChangesNothing(String good, String bad, String cause) {
        assertRefused(APP.send("PUT", "/shops/7", FORM.replace(good, bad)), 400, cause);
        assertRefused(APP.send("POST", "/shops", FORM.replace(good, bad)), 400, cause);
        assertShopUnchanged();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[]", "name=x"})
    void aBodyThatIsNoObjectIsRefused(String body) {
        assertRefused(APP.send("PUT", "/shops/7", body), 400, "JSON object");
    }

    @Test
    void requestsPastALimitAreRefused() {
        assertRefused(APP.send("PUT", "/shops/7", ShopServiceTest.form("x".repeat(101))), 400, "name:");
        assertRefused(APP.send("PUT", "/shops/7", ShopServiceTest.form("x".repeat(50_000))), 400, "16,000");
        assertRefused(APP.get("/shops?ids=1" + ",1".repeat(100)), 400, "ids:");
    }

    @Test
    void updatingAMissingShopIsNotFound() {
        assertRefused(APP.send("PUT", "/shops/999999", FORM), 404, "no shop 999999");
    }

    @ParameterizedTest
    @CsvSource({"Origin,https://other.example", "Origin,null", "Origin,http://127.0.0.1:1", "Host,other.example"})
    void anotherSiteCanNeitherStartADrillNorChangeAShop(String header, String value) {
        assertThat(APP.send("POST", "/drills/hot-key/protected?seconds=1", "", header, value)
                        .status())
                .isEqualTo(403);
        assertThat(APP.send("POST", "/shops", FORM, header, value).status()).isEqualTo(403);
        assertThat(APP.send("PUT", "/shops/7", FORM, header, value).status()).isEqualTo(403);
        assertThat(APP.send("GET", "/actuator/health", "", header, value).status())
                .isEqualTo(403);
        assertShopUnchanged();
    }

    @Test
    void theOwnPageMayWriteAndMayNotBeFramed() {
        assertThat(APP.send("PUT", "/shops/8", FORM, "Origin", APP.url()).status())
                .isEqualTo(204);
        assertThat(APP.get("/").headers().firstValue("Content-Security-Policy").orElse(""))
                .contains("frame-ancestors 'none'");
    }

    private static void assertRefused(Answer answer, int status, String cause) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat(answer.text("detail")).contains(cause);
    }

    private static void assertShopUnchanged() {
        assertThat(APP.get("/shops/7").text("name")).isEqualTo("Bookshop no. 7");
    }
}
