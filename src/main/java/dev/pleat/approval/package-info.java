/** Finds the approval requests that wait for a role, across all users' threads. */
@NullMarked
package dev.pleat.approval;

import org.jspecify.annotations.NullMarked;
