package dev.pleat.agent.loop;

import dev.pleat.thread.ThreadLog;

/** What the loops of all agents share. */
public record Services(ThreadLog log, PricedModel work, PricedModel summary, Limits limits) {}
