package io.github.cacheclient.benchmarks.value;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A mutable value of any size. */
@SuppressWarnings("NullAway.Init") // Filled through the setters.
public final class Article {
    private Long id;
    private List<String> paragraphs;

    public Long getId() {
        return id;
    }

    public void setId(Long id) {
        this.id = id;
    }

    public List<String> getParagraphs() {
        return paragraphs;
    }

    public void setParagraphs(List<String> paragraphs) {
        this.paragraphs = paragraphs;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Article that
                && Objects.equals(id, that.id)
                && Objects.equals(paragraphs, that.paragraphs);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(id);
    }
}
