package dev.pleat.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client may want to say about this server.
 *
 * @param model absent if none is set
 * @param playbook whether the model is the scripted stand-in and not a language model
 * @param demo whether the data is a pack's synthetic sample
 * @param consoleModules the JavaScript modules that the packs add to the console
 */
public record ServerInfo(
    String version,
    @Nullable String model,
    boolean playbook,
    boolean demo,
    List<String> consoleModules) {}
