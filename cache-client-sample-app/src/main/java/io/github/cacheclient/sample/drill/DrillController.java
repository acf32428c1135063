package io.github.cacheclient.sample.drill;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The drills over HTTP, for the front page or curl. */
@RestController
class DrillController {
    private final Map<String, Drill> drills;
    private final DrillRunner runner;

    DrillController(List<Drill> drills, DrillRunner runner) {
        this.drills = new TreeMap<>(drills.stream().collect(toMap(Drill::name, identity())));
        this.runner = runner;
    }

    @GetMapping("/drills")
    List<Listing> list() {
        return drills.values().stream()
                .map(drill -> new Listing(
                        drill.name(),
                        drill.queryTime().toMillis(),
                        drill.obstacle().orElse(null)))
                .toList();
    }

    @PostMapping("/drills/{name}/{side}")
    Report run(
            @PathVariable String name,
            @PathVariable Side side,
            @RequestParam(defaultValue = "6") @Min(1) @Max(20) int seconds) {
        Drill drill = drills.get(name);
        if (drill == null) {
            throw new ResponseStatusException(
                    HttpStatus.NOT_FOUND, "There is no such drill; choose from " + drills.keySet());
        }
        return runner.run(drill, side, Duration.ofSeconds(seconds));
    }

    @GetMapping("/drills/progress")
    ResponseEntity<Report> progress() {
        return runner.progress()
                .map(ResponseEntity::ok)
                .orElseGet(() -> ResponseEntity.noContent().build());
    }

    record Listing(String name, long queryMillis, @Nullable String obstacle) {}
}
