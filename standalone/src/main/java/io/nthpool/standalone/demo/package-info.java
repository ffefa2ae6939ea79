/** Sample upstreams, pools and callers. They use Nthpool only as any user can, over HTTP. */
@NullMarked
package io.nthpool.standalone.demo;

import org.jspecify.annotations.NullMarked;
