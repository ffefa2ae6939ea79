package io.nthpool.control.console.form;

import java.util.List;

/** Fields under one heading. */
public record Section(String title, String about, List<Field> fields) {
    public Section(String title, String about, Field... fields) {
        this(title, about, List.of(fields));
    }
}
