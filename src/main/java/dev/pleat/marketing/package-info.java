/**
 * The marketing pack: one brand's data, what can be learnt from it, and the campaigns built on it.
 * It is split by feature, and nothing outside it refers to it.
 */
@NullMarked
package dev.pleat.marketing;

import org.jspecify.annotations.NullMarked;
