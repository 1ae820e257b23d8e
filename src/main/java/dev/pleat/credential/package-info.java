/**
 * Users' bearer tokens, kept encrypted and apart from the log for as long as tools may need them.
 */
@NullMarked
package dev.pleat.credential;

import org.jspecify.annotations.NullMarked;
