package dev.pleat.app;

import dev.pleat.connector.agentfile.AgentFile;
import java.util.List;

/** The agent files that the server runs: its packs', and those in {@code PLEAT_AGENTS_DIR}. */
record AgentFiles(List<AgentFile> all) {}
