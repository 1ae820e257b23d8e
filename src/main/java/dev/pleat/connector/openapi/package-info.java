/** Turns the operations of an OpenAPI spec into HTTP tools. */
@NullMarked
package dev.pleat.connector.openapi;

import org.jspecify.annotations.NullMarked;
