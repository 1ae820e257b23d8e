/** What the thread stores share: how branches read from their relatives, and outlive them. */
@NullMarked
package dev.pleat.store;

import org.jspecify.annotations.NullMarked;
