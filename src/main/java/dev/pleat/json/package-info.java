/** Pleat's JSON mapper, with the settings that the log and the routes share. */
@NullMarked
package dev.pleat.json;

import org.jspecify.annotations.NullMarked;
