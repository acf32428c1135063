package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.subject.SampleAppSubject;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** HTTP requests for shops that the sample app has cached. */
public record Requests() implements Traffic {
    private static final int SHOPS = 1_000;

    @Override
    public Calls prepare(Turn turn) throws Exception {
        SampleAppSubject app = (SampleAppSubject) turn.subject(0);
        Cache shops = turn.cache(Shape.BEAN);
        Rows.forEach(SHOPS, index -> shops.get(index + 1));
        long queries = app.databaseQueries();
        Runnable call = () -> {
            long id = 1 + ThreadLocalRandom.current().nextLong(SHOPS);
            Assert.state(
                    shops.get(id) instanceof JsonNode shop
                            && shop.required("id").asLong() == id,
                    "A request yielded another shop");
        };
        return new Calls(() -> call, calls -> Rows.checkLoads(app.databaseQueries() - queries, 0));
    }
}
