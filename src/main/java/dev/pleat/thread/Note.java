package dev.pleat.thread;

/** A note that the agent chose to carry across folds. */
public record Note(String key, String text) {}
