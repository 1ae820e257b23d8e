/** Rules about tool calls: what they can see, and their conditions in CEL. */
@NullMarked
package dev.pleat.rule;

import org.jspecify.annotations.NullMarked;
