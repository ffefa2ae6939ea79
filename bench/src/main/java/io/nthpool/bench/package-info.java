/** Load benchmarks. All traffic stays on loopback, and every run ends by itself. */
@NullMarked
package io.nthpool.bench;

import org.jspecify.annotations.NullMarked;
