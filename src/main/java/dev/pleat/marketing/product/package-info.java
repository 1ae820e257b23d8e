/** What the shop sells: its catalogue, and what its orders say of a product that is not in it. */
@NullMarked
package dev.pleat.marketing.product;

import org.jspecify.annotations.NullMarked;
