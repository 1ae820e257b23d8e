# What /q/openapi cannot learn from the routes' Java signatures. OpenApiCorrections lays it over the generated
# document: a request body or a set of responses replaces that of its route, and a schema replaces its namesake.
openapi: 3.1.0
paths:
  /v1/agents/{agent}/run:
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/RunAgentInput"}}}}
      responses:
        "200":
          description: One run. The data of each server-sent event is an AG-UI event.
          content: {text/event-stream: {schema: {$ref: "#/components/schemas/AgUiEvent"}}}
  /v1/threads/{id}/cancel:
    post:
      responses: {"204": {description: The cancel is stored.}}
  /v1/threads/{id}/messages:
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewMessage"}}}}
      responses: {"202": {description: The message is stored.}}
  /v1/threads/{id}/branches:
    post:
      responses:
        "201":
          description: The branch.
          content: {application/json: {schema: {$ref: "#/components/schemas/ThreadSummary"}}}
  /v1/threads/{id}/constraints:
    post:
      requestBody: &constraint {content: {application/json: {schema: {$ref: "#/components/schemas/NewConstraint"}}}}
      responses: &constraints
        "200":
          description: The constraints after the change.
          content: {application/json: {schema: {$ref: "#/components/schemas/PageConstraint"}}}
        "202":
          description: The change is stored and waits for a step to end.
          content: {application/json: {schema: {$ref: "#/components/schemas/PageConstraint"}}}
  /v1/threads/{id}/constraints/{constraint}:
    put: {requestBody: *constraint, responses: *constraints}
    delete: {responses: *constraints}
  /v1/threads/{id}/memory:
    get:
      responses:
        "200":
          description: The memory as it stands.
          content: {application/json: {schema: {$ref: "#/components/schemas/ThreadMemory"}}}
  /v1/threads/{id}/journal:
    get:
      responses:
        "200":
          description: A page of folds.
          content: {application/json: {schema: {$ref: "#/components/schemas/Journal"}}}
  /v1/threads/{id}/results/{handle}:
    get:
      responses:
        "200": {description: The whole text., content: {text/plain: {schema: {type: string}}}}
  /v1/threads/{id}/files/{handle}:
    get:
      responses:
        "200":
          description: The file.
          content: {image/*: {}, application/pdf: {}, text/plain: {}}
  /v1/threads/{id}/export:
    get:
      responses:
        "200":
          description: The whole log.
          content: {application/json: {schema: {$ref: "#/components/schemas/ThreadExport"}}}
  /v1/threads/{id}/scenario:
    get:
      responses:
        "200":
          description: The thread as a scenario for bin/pleat eval.
          content: {application/json: {schema: {type: object}}}
  /v1/resources/{id}:
    get:
      responses:
        "200":
          description: The resource. Its fields depend on its kind.
          content: {application/json: {schema: {type: object}}}
  /v1/facts:
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewFact"}}}}
      responses:
        "201":
          description: The fact.
          content: {application/json: {schema: {$ref: "#/components/schemas/Fact"}}}
  /v1/facts/{key}:
    put:
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/NewFact"}}
          text/plain: {schema: {type: string}}
  /v1/documents:
    get:
      responses:
        "200":
          description: A page of documents or of the passages that match.
          content: {application/json: {schema: {$ref: "#/components/schemas/DocumentList"}}}
    post:
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/NewDocument"}}
          text/plain: {schema: {type: string}}
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties: {title: {type: string}, file: {type: string, format: binary}}
      responses:
        "201":
          description: The document.
          content: {application/json: {schema: {$ref: "#/components/schemas/Document"}}}
  /v1/documents/{id}:
    put:
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/NewDocument"}}
          text/plain: {schema: {type: string}}
  /v1/approvals/{id}:
    post:
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
                - {$ref: "#/components/schemas/ApprovalAnswer"}
                - {type: object, required: [resume], properties: {resume: {$ref: "#/components/schemas/Resume"}}}
      responses: {"204": {description: The answer is stored.}}
  /v1/chat/completions:
    post:
      requestBody:
        description: As in OpenAI's Chat Completions API. docs/gateway.md says what Pleat does with each field.
        content:
          application/json:
            schema:
              type: object
              required: [model, messages]
              properties: {model: {type: string}, messages: {}, stream: {type: boolean}}
              additionalProperties: true
      responses: &modelAnswer
        "200":
          description: The answer in that API's own form.
          headers: {Pleat-Thread: {description: The thread's id., schema: {type: string}}}
          content: {application/json: {schema: {type: object}}, text/event-stream: {}}
        default:
          description: An error in that API's own form.
          content: {application/json: {schema: {type: object}}}
  /v1/responses:
    post:
      requestBody:
        description: As in OpenAI's Responses API. docs/gateway.md says what Pleat does with each field.
        content:
          application/json:
            schema:
              type: object
              required: [model, input]
              properties: {model: {type: string}, input: {}, stream: {type: boolean}}
              additionalProperties: true
      responses: *modelAnswer
  /v1/messages:
    post:
      requestBody:
        description: As in Anthropic's Messages API. docs/gateway.md says what Pleat does with each field.
        content:
          application/json:
            schema:
              type: object
              required: [model, messages]
              properties: {model: {type: string}, messages: {}, stream: {type: boolean}}
              additionalProperties: true
      responses: *modelAnswer
  /v1/models:
    get:
      responses:
        "200":
          description: The agents and the default model, with the fields of both OpenAI's list and Anthropic's.
          content: {application/json: {schema: {type: object}}}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "The API key or a JWT, if the server has sign-in."}
  responses:
    Refusal:
      description: Why the request was refused or failed, as RFC 9457 problem details.
      content:
        application/problem+json:
          schema:
            type: object
            properties: {type: {type: string}, title: {type: string}, status: {type: integer}, detail: {type: string}}
  schemas:
    RunAgentInput:
      type: object
      required: [threadId]
      properties:
        threadId: {type: string, pattern: "^[A-Za-z0-9._:-]{1,128}$"}
        runId: {type: string}
        messages: {$ref: "#/components/schemas/AgUiMessages"}
        resume: {$ref: "#/components/schemas/Resume"}
        tools: {type: array, items: {$ref: "#/components/schemas/ToolSpec"}}
        context:
          type: array
          items: {type: object, properties: {description: {type: string}, value: {type: string}}}
        state: {}
        forwardedProps:
          description: What the agent sees as context. pleat.replaces is the id of a message to branch before.
    AgUiEvent:
      type: object
      required: [type]
      properties: {type: {type: string, examples: [RUN_STARTED, TEXT_MESSAGE_CONTENT, RUN_FINISHED]}}
      additionalProperties: true
    AgUiMessages:
      type: array
      items:
        type: object
        required: [id, role]
        properties:
          id: {type: string}
          role: {type: string, enum: [user, assistant, tool, reasoning, system, developer]}
          content: {$ref: "#/components/schemas/MessageContent"}
          toolCalls:
            type: array
            items:
              type: object
              properties:
                id: {type: string}
                type: {type: string}
                function: {type: object, properties: {name: {type: string}, arguments: {type: string}}}
          toolCallId: {type: string}
          subagentRunId: {type: string}
          metadata: {type: object}
    MessageContent:
      anyOf:
        - {type: string}
        - type: array
          items:
            type: object
            required: [type]
            properties:
              type: {type: string, enum: [text, image, document]}
              text: {type: string}
              source:
                type: object
                properties:
                  type: {type: string, enum: [data]}
                  mimeType: {type: string}
                  value: {type: string, contentEncoding: base64}
              metadata: {type: object, properties: {filename: {type: string}}}
    NewMessage:
      type: object
      required: [id]
      properties:
        id: {type: string, minLength: 1, maxLength: 128}
        text: {type: string, description: Give either this or content.}
        content: {$ref: "#/components/schemas/MessageContent"}
        pin: {type: boolean}
        agent: {type: string, description: "If given, the thread is made when it does not exist."}
        forwardedProps: {type: object}
        tools: {type: array, items: {$ref: "#/components/schemas/ToolSpec"}}
    Interrupts:
      type: array
      items:
        type: object
        properties:
          id: {type: string}
          reason: {type: string}
          message: {type: string}
          toolCallId: {type: string}
          responseSchema: {type: object}
          metadata:
            type: object
            properties:
              pleat:
                type: object
                properties:
                  tool: {type: string}
                  arguments: {type: object}
                  details: {}
                  constraints: &pinned {type: array, items: {$ref: "#/components/schemas/Constraint"}}
                  approvers: &texts {type: array, items: {type: string}}
    Resume:
      type: array
      items:
        type: object
        required: [interruptId, status]
        properties:
          interruptId: {type: string}
          status: {type: string, enum: [resolved, cancelled]}
          payload: {$ref: "#/components/schemas/ApprovalAnswer"}
    ApprovalAnswer:
      type: object
      required: [approved]
      properties:
        approved: {type: boolean}
        comment: {type: string}
        editedArgs: {type: object, description: The whole new arguments.}
    NewConstraint:
      type: object
      required: [text]
      properties: {text: {type: string}, check: {$ref: "#/components/schemas/Check"}}
    ThreadMemory:
      type: object
      properties:
        transient:
          type: array
          items: {type: object, properties: {handle: {type: string}, tool: {type: string}, tokens: {type: integer}}}
        message: {type: object, properties: {phase: {type: string}, tools: *texts, gates: *texts}}
        root:
          type: object
          properties:
            artifacts: &notes
              type: array
              items: {type: object, properties: {key: {type: string}, text: {type: string}}}
            briefings:
              type: array
              items: {type: object, properties: {title: {type: string}, text: {type: string}}}
            mission: *texts
            missionKinds: *texts
        constraints: *pinned
        manifest:
          type: array
          items: {type: object, properties: {id: {type: string}, name: {type: string}}}
        summary:
          type: object
          properties:
            goal: {type: string}
            constraints: *texts
            decisions: *texts
            actions: *texts
            openQuestions: *texts
        tokens: {$ref: "#/components/schemas/Regions"}
    Journal:
      type: object
      properties:
        total: {type: integer}
        items:
          type: array
          items:
            type: object
            properties:
              at: {type: string, format: date-time}
              from: {type: string}
              to: {type: string}
              reason: {type: string}
              artifacts: *notes
              retired: *texts
              left:
                type: array
                items:
                  type: object
                  properties:
                    {handle: {type: string}, tool: {type: string}, seen: {type: boolean}, failed: {type: boolean}}
              tokensBefore: {type: integer}
              tokensAfter: {type: integer}
    ThreadExport:
      type: object
      properties:
        thread: {type: object}
        entries:
          type: array
          items:
            type: object
            properties:
              v: {type: integer}
              position: {type: integer}
              at: {type: string, format: date-time}
              run: {type: string}
              phase: {type: string}
              event: {type: object}
              whole: {type: string}
              files: &files {type: array, items: {type: object}}
    Message:
      type: object
      description: A message of a prompt.
      properties:
        role: {type: string, enum: [user, assistant, tool]}
        text: {type: string}
        calls:
          type: array
          items: {type: object, properties: {id: {type: string}, name: {type: string}, arguments: {type: string}}}
        opaque: {}
        callId: {type: string}
        tool: {type: string}
        failed: {type: boolean}
        media: *files
    ToolSpec:
      type: object
      properties:
        name: {type: string}
        description: {type: string}
        parameters: {type: object, description: A JSON Schema.}
    NewFact:
      type: object
      required: [value]
      properties:
        key: {type: string, description: Needed unless the path has it.}
        value: {type: string}
        type: {type: string}
        source: {type: string}
    NewDocument:
      type: object
      required: [text]
      properties: {id: {type: string}, title: {type: string}, text: {type: string}}
    DocumentList:
      type: object
      properties:
        total: {type: integer}
        items:
          type: array
          items:
            anyOf:
              - {$ref: "#/components/schemas/Document"}
              - type: object
                properties: {id: {type: string}, title: {type: string}, part: {type: integer}, snippet: {type: string}}
    ZoneId: {type: string, examples: [Europe/London]}
