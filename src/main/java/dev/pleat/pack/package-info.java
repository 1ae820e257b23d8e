/** Optional products that are built into Pleat and switched on with {@code PLEAT_PACKS}. */
@NullMarked
package dev.pleat.pack;

import org.jspecify.annotations.NullMarked;
