/** A customer's right to a copy of their data, and to its erasure. */
@NullMarked
package dev.pleat.marketing.privacy;

import org.jspecify.annotations.NullMarked;
