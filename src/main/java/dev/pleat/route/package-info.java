/** What the REST routes of the server and of packs share. */
@NullMarked
package dev.pleat.route;

import org.jspecify.annotations.NullMarked;
