/**
 * Open questions, in SQL that a model writes.
 *
 * <p>That SQL never runs on the shop's database. It runs on a private SQLite copy of a few views,
 * so it has one dialect, and no name, address or secret is there to be found.
 */
@NullMarked
package dev.pleat.marketing.query;

import org.jspecify.annotations.NullMarked;
