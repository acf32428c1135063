package adopters.slices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;

import adopters.Running;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.testkit.RedisServer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.data.redis.test.autoconfigure.DataRedisTest;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;
import org.springframework.test.web.servlet.MockMvc;

/** The application's own tests. Only those that extend {@link WithRedis} have a Redis port to connect to. */
class SlicesTest {

    @Import(Greetings.class)
    abstract static class CallsItsLoaderEachTime {
        @Test
        void everyReadCallsItsLoader(@Autowired Greetings greetings) {
            assertThat(greetings.greeting()).startsWith("load").isNotEqualTo(greetings.greeting());
        }
    }

    @Import(Greetings.class)
    abstract static class WithRedis {
        @DynamicPropertySource
        static void port(DynamicPropertyRegistry properties) {
            properties.add("test.redis.port", RedisServer.shared()::port);
        }
    }

    @Nested
    @DataJpaTest
    class Jpa extends CallsItsLoaderEachTime {}

    @Nested
    @JdbcTest(properties = "cache-client.redis.url=not for a slice")
    class Jdbc extends CallsItsLoaderEachTime {}

    @Nested
    @JsonTest
    class Json extends CallsItsLoaderEachTime {}

    @Nested
    @WebMvcTest
    class Web extends CallsItsLoaderEachTime {
        @Test
        void theControllerAnswers(@Autowired MockMvc web) throws Exception {
            assertThat(web.perform(get("/greeting")).andReturn().getResponse().getContentAsString())
                    .startsWith("load");
        }
    }

    @Nested
    @WebMvcTest
    @Import(Greetings.class)
    class WebWithAMock {
        @MockitoBean
        CacheClient client;

        @Test
        void theMockAnswers(@Autowired MockMvc web) throws Exception {
            when(client.queryWithMutex(any(), any(), any(), any())).thenReturn("mocked");

            web.perform(get("/greeting")).andExpect(content().string("mocked"));
        }
    }

    @Nested
    @DataRedisTest
    class Redis extends WithRedis {
        @Test
        void aSliceWithRedisCaches(@Autowired Greetings greetings) {
            assertThat(greetings.greeting()).startsWith("load").isEqualTo(greetings.greeting());
        }
    }

    @Nested
    @SpringBootTest(properties = {Running.NO_DATABASE, "cache-client.enabled=false"})
    class Disabled extends WithRedis {
        @Test
        void everyReadCallsItsLoader(@Autowired Greetings greetings) {
            assertThat(greetings.greeting()).isNotEqualTo(greetings.greeting());
        }
    }

    @Nested
    @SpringBootTest(properties = Running.NO_DATABASE)
    class WholeWithAMock extends WithRedis {
        @MockitoBean
        CacheClient client;

        @Test
        void theSettingsThatNoClientReadsDoNotStopStartUp(@Autowired Greetings greetings) {
            assertThat(greetings.greeting()).isNull();
        }
    }

    @Nested
    @SpringBootTest(properties = Running.NO_DATABASE)
    class WholeWithASpy extends WithRedis {
        @MockitoSpyBean
        CacheClient client;

        @Test
        void theSpySeesTheCall(@Autowired Greetings greetings) {
            assertThat(greetings.greeting()).startsWith("load");

            verify(client).queryWithMutex(any(), any(), any(), any());
        }
    }
}
