/** Reads and validates agent files, and builds an agent from each. */
@NullMarked
package dev.pleat.connector.agentfile;

import org.jspecify.annotations.NullMarked;
