id: helper
description: Does whatever the test's model says.
instructions: You help.
builtins: [remember, delegate]
phases:
  work:
    instructions: Do the work.
    tools: [echo, pay, ship]

tools:
  echo:
    description: Answers with its arguments.
    parameters: { type: object, properties: { text: { type: string } } }
    http: &http { method: POST, url: "${TOOL_URL}/echo" }
  pay:
    description: Pays.
    parameters: { type: object, properties: { text: { type: string } } }
    http: *http
    approval: true
  ship:
    description: Ships.
    parameters: { type: object, properties: { text: { type: string } } }
    http: *http
    approval: true

rules:
  - tool: echo
    when: args.text == "secret"
    then: deny
    say: Secrets are not repeated.
  - tool: echo
    when: args.text == "loud"
    then: ask
    say: That could wake the neighbours.
