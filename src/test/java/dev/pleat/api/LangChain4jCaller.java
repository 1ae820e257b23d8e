package dev.pleat.api;

import dev.langchain4j.agent.tool.P;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.service.AiServices;

/**
 * A plain LangChain4j program. It runs in a JVM of its own, where Quarkus replaces none of its
 * parts.
 */
public final class LangChain4jCaller {
  public interface Forecaster {
    String ask(String question);
  }

  @Tool(name = "get_weather", value = "Reads the weather.")
  public String weather(@P("The city") String city) {
    return "sunny in " + city;
  }

  public static void main(String[] arguments) {
    Forecaster forecaster =
        AiServices.builder(Forecaster.class)
            .chatModel(
                OpenAiChatModel.builder()
                    .baseUrl(arguments[0])
                    .apiKey("any")
                    .modelName(arguments[1])
                    .build())
            .chatMemory(MessageWindowChatMemory.withMaxMessages(20))
            .tools(new LangChain4jCaller())
            .build();
    System.out.println(forecaster.ask("What is the weather in Oslo?"));
    System.out.println(forecaster.ask("What is the weather in Lima?"));
  }
}
