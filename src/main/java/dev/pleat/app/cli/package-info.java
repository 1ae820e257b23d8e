/**
 * The {@code pleat} command. A pack's commands may extend {@link Serve} or call a server through
 * {@link Remote}.
 */
@NullMarked
package dev.pleat.app.cli;

import org.jspecify.annotations.NullMarked;
