/** Tools that are one request to a REST API. */
@NullMarked
package dev.pleat.connector.http;

import org.jspecify.annotations.NullMarked;
