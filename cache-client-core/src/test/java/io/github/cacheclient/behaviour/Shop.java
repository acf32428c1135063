package io.github.cacheclient.behaviour;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A mutable entity, with the accessors that Hutool needs. */
public final class Shop {
    private Long id;
    private String name;
    private List<String> tags = new ArrayList<>();

    public Shop() {}

    Shop(long id, String name) {
        this.id = id;
        this.name = name;
    }

    public Long getId() {
        return id;
    }

    public void setId(Long id) {
        this.id = id;
    }

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name;
    }

    public List<String> getTags() {
        return tags;
    }

    public void setTags(List<String> tags) {
        this.tags = tags;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Shop shop
                && Objects.equals(id, shop.id)
                && Objects.equals(name, shop.name)
                && tags.equals(shop.tags);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, name, tags);
    }

    @Override
    public String toString() {
        return "shop " + id + " " + name + " " + tags;
    }
}
