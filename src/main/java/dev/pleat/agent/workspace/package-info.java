/** Where a loop works: a thread, or the log of a sub-agent inside one. */
@NullMarked
package dev.pleat.agent.workspace;

import org.jspecify.annotations.NullMarked;
