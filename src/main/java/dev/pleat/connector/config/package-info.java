/** What all readers of an agent file share: its entries, errors, variables and secrets. */
@NullMarked
package dev.pleat.connector.config;

import org.jspecify.annotations.NullMarked;
