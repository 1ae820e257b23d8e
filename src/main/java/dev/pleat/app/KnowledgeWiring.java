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
  Facts facts(Database database) {
    return new Facts(database, Clock.systemUTC(), Tokens::count);
  }

  @Singleton
  Documents documents(Database database) {
    return new Documents(database, Clock.systemUTC());
  }

  @Singleton
  Toolbox knowledgeTools(Facts facts, Documents documents) {
    return new KnowledgeTools(facts, documents).toolbox();
  }
}
