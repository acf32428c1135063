package io.github.cacheclient.benchmarks.service;

import io.github.cacheclient.benchmarks.value.Shop;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.transaction.support.TransactionTemplate;

/** The service. A GET shows some shops and a page, as a line of id, version and name for each. A POST rates a shop. */
@SuppressWarnings("serial")
final class ShopServlet extends HttpServlet {
    private final ShopRepository repository;
    private final ShopCaches caches;
    private final TransactionTemplate transaction;

    ShopServlet(ShopRepository repository, ShopCaches caches) {
        this.repository = repository;
        this.caches = caches;
        this.transaction = new TransactionTemplate(repository.transactions());
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Set<Long> ids = new LinkedHashSet<>();
        for (String id : request.getParameter("ids").split(",", -1)) {
            ids.add(Long.valueOf(id));
        }
        StringBuilder text = new StringBuilder(1024);
        Map<Long, Shop> shops = caches.shops(ids);
        ids.forEach(id -> show(Objects.requireNonNull(shops.get(id)), text));
        caches.page(Long.valueOf(request.getParameter("page"))).forEach(shop -> show(shop, text));
        byte[] body = text.toString().getBytes(StandardCharsets.UTF_8);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    private static void show(Shop shop, StringBuilder text) {
        text.append(shop.getId().longValue())
                .append(' ')
                .append(shop.getVersion().longValue())
                .append(' ')
                .append(shop.getName())
                .append('\n');
    }

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) {
        rate(Long.valueOf(request.getParameter("id")));
        response.setContentLength(0);
    }

    void rate(Long id) {
        transaction.executeWithoutResult(status -> {
            repository.rate(id);
            caches.invalidate(id);
        });
    }
}
