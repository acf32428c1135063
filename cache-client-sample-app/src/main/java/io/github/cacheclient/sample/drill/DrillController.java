package io.github.cacheclient.sample.drill;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
    private final Scoreboard scoreboard;

    DrillController(List<Drill> drills, DrillRunner runner, Scoreboard scoreboard) {
        this.drills = new TreeMap<>(drills.stream().collect(toMap(Drill::name, identity())));
        this.runner = runner;
        this.scoreboard = scoreboard;
    }

    @GetMapping("/drills")
    List<Scoreboard.Entry> list() {
        return scoreboard.entries(drills.values());
    }

    @PostMapping("/drills/{name}")
    List<Report> runBoth(@PathVariable String name, @RequestParam(defaultValue = "6") @Min(1) @Max(20) int seconds) {
        return runner.run(named(name), Duration.ofSeconds(seconds), Side.values());
    }

    @PostMapping("/drills/{name}/{side}")
    Report run(
            @PathVariable String name,
            @PathVariable Side side,
            @RequestParam(defaultValue = "6") @Min(1) @Max(20) int seconds) {
        return runner.run(named(name), Duration.ofSeconds(seconds), side).get(0);
    }

    @GetMapping("/drills/progress")
    ResponseEntity<Report> progress() {
        return scoreboard
                .progress()
                .map(ResponseEntity::ok)
                .orElseGet(() -> ResponseEntity.noContent().build());
    }

    private Drill named(String name) {
        Drill drill = drills.get(name);
        if (drill == null) {
            throw new ResponseStatusException(
                    HttpStatus.NOT_FOUND, "There is no such drill; choose from " + drills.keySet());
        }
        return drill;
    }
}
