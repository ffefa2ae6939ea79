package io.nthpool.model.settings;

import jakarta.validation.Constraint;
import jakarta.validation.Payload;
import jakarta.validation.ReportAsSingleViolation;
import jakarta.validation.constraints.Pattern;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A name for people to read, such as a key's. */
@Pattern(regexp = "[^\\p{Cc}\\p{Cs}]{0,200}")
@ReportAsSingleViolation
@Constraint(validatedBy = {})
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Label {
    String message() default "must be at most 200 characters, with no control characters";

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};
}
