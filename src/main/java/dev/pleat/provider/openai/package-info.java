/** The Chat Completions and Responses APIs, as OpenAI and compatible servers speak them. */
@NullMarked
package dev.pleat.provider.openai;

import org.jspecify.annotations.NullMarked;
