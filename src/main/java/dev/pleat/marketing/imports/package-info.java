/**
 * Reads a shop's exports: orders, customers, products, campaign history and events.
 *
 * <p>An upload is kept in a temporary file, unpacked by {@code Archive}, and then streamed, in one
 * transaction, through the loader for its kind. {@code Sheet} finds the table, {@code Cells} reads
 * its values, and {@code Identities} decides who is who. {@code Journal} saves each row before it
 * changes, which is how an import is both reported and undone.
 */
@NullMarked
package dev.pleat.marketing.imports;

import org.jspecify.annotations.NullMarked;
