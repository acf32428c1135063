package io.github.cacheclient.internal.format;

import javax.persistence.Basic;
import javax.persistence.Entity;
import javax.persistence.FetchType;
import javax.persistence.Id;

/** An entity for Hibernate's bytecode enhancer, which leaves a lazy column null until its getter is called. */
@Entity
public class Enhanced {
    @Id
    Long id;

    @Basic(fetch = FetchType.LAZY)
    String body;

    public String getBody() {
        return body;
    }
}
