/** HTML forms over the API's JSON: fields named by their paths, submitted as merge patches. */
@NullMarked
package io.nthpool.control.console.form;

import org.jspecify.annotations.NullMarked;
