package io.github.cacheclient.sample.shop;

import io.github.cacheclient.Strategy;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The shop service over HTTP. */
@RestController
class ShopController {
    private static final String NO_SUCH_TYPE = "typeId: must be one of those at /shop-types";

    private final ShopService shops;
    private final ShopRepository repository;

    ShopController(ShopService shops, ShopRepository repository) {
        this.shops = shops;
        this.repository = repository;
    }

    @GetMapping("/shops/{id}")
    Shop find(@PathVariable long id, @RequestParam @Nullable Strategy strategy) {
        Shop shop = strategy == null ? shops.find(id) : shops.find(id, strategy);
        if (shop == null) {
            throw noSuchShop(id);
        }
        return shop;
    }

    @GetMapping("/shops")
    Collection<Shop> findAll(@RequestParam @Size(max = 100) List<@NotNull Long> ids) {
        return shops.findAll(ids);
    }

    /** The limits also bound how many pages of one list a caller can make us cache. */
    @GetMapping("/shop-list")
    ShopPage list(
            @RequestParam @Nullable Long typeId,
            @RequestParam(defaultValue = "1") @Min(1) @Max(1000) int page,
            @RequestParam(defaultValue = "20") @Min(1) @Max(100) int size) {
        if (typeId != null && shops.types().stream().noneMatch(type -> type.id() == typeId)) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, NO_SUCH_TYPE);
        }
        return shops.page(new ShopQuery(typeId, page, size));
    }

    @PostMapping("/shops")
    ResponseEntity<Shop> add(@RequestBody @Valid ShopForm form) {
        long id = shops.add(form);
        return ResponseEntity.created(URI.create("/shops/" + id)).body(shops.find(id));
    }

    @PutMapping("/shops/{id}")
    ResponseEntity<Void> update(@PathVariable long id, @RequestBody @Valid ShopForm form) {
        if (!shops.update(id, form)) {
            throw noSuchShop(id);
        }
        return ResponseEntity.noContent().build();
    }

    @GetMapping("/shop-types")
    List<ShopType> types() {
        return shops.types();
    }

    @GetMapping("/stats")
    Map<String, Long> stats() {
        return Map.of("databaseQueries", repository.queries());
    }

    /** The foreign key is the one constraint that a valid form can still break. */
    @ExceptionHandler(DataIntegrityViolationException.class)
    ProblemDetail noSuchType() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, NO_SUCH_TYPE);
    }

    private static ResponseStatusException noSuchShop(long id) {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no shop " + id);
    }
}
