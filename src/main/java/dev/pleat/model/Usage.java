package dev.pleat.model;

import com.fasterxml.jackson.annotation.JsonInclude;

/**
 * A provider's token count for one call.
 *
 * @param input the whole prompt, including what was cached
 * @param cached the part of the input that was read from the provider's cache
 * @param cacheWritten the part of the input that was written to that cache
 * @param reasoning the part of the output that was spent on reasoning; 0 if it was not reported
 */
public record Usage(
    int input,
    int cached,
    int cacheWritten,
    int output,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int reasoning) {

  public Usage(int input, int cached, int cacheWritten, int output) {
    this(input, cached, cacheWritten, output, 0);
  }
}
