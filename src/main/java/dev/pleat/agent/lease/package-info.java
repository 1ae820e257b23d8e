/** Decides which threads this replica works on, and holds their leases while it does. */
@NullMarked
package dev.pleat.agent.lease;

import org.jspecify.annotations.NullMarked;
