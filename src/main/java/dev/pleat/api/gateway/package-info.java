/**
 * Serves the model APIs. A {@link dev.pleat.api.gateway.Wire} reads a request, {@link
 * dev.pleat.api.gateway.Placement} finds its thread and posts what is new, and a {@link
 * dev.pleat.api.gateway.Run} reads the answer from the log. Nothing here calls a model.
 */
@NullMarked
package dev.pleat.api.gateway;

import org.jspecify.annotations.NullMarked;
