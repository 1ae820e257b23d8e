package dev.pleat.marketing.content;

import dev.pleat.marketing.audience.Profile;
import java.util.Map;

/**
 * The person whom a message is rendered for.
 *
 * @param activity those of {@code cart}, {@code order} and {@code event} that they have and the
 *     template names
 */
public record Addressee(Profile profile, Map<String, Object> activity) {}
