package io.nthpool.model.settings;

/** Declared in the order in which waiters are served. */
public enum Priority {
    HIGH,
    NORMAL,
    LOW;

    public Priority atMost(Priority ceiling) {
        return compareTo(ceiling) < 0 ? ceiling : this;
    }
}
