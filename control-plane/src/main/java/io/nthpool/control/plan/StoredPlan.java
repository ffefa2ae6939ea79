package io.nthpool.control.plan;

import io.nthpool.model.Json;
import io.nthpool.model.settings.Plan;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;

@Entity
@Table(name = "plan")
class StoredPlan {
    @Id
    private String name;

    @JdbcTypeCode(SqlTypes.JSON)
    private String caps;

    private long revision;

    protected StoredPlan() {}

    StoredPlan(String name, Plan caps, long revision) {
        this.name = name;
        this.caps = Json.STRICT.writeValueAsString(caps);
        this.revision = revision;
    }

    long revision() {
        return revision;
    }

    PlanView view() {
        return new PlanView(name, Json.TOLERANT.readValue(caps, Plan.class));
    }
}
