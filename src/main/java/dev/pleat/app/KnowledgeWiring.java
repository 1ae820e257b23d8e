package dev.pleat.app;

import dev.pleat.context.Tokens;
import dev.pleat.knowledge.Documents;
import dev.pleat.knowledge.Facts;
import dev.pleat.knowledge.KnowledgeTools;
import dev.pleat.sql.Database;
import dev.pleat.tool.Toolbox;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Puts together durable facts and documents, and offers their tools to agents. */
class KnowledgeWiring {
  @Singleton
  Facts facts(Database database, Clock clock) {
    return new Facts(database, clock, Tokens::count);
  }

  @Singleton
  Documents documents(Database database, Clock clock) {
    return new Documents(database, clock);
  }

  @Singleton
  Toolbox knowledgeTools(Facts facts, Documents documents) {
    return new KnowledgeTools(facts, documents).toolbox();
  }
}
