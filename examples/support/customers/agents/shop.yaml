id: shop
description: Answers questions about your orders and returns, and refunds what went wrong.
instructions: |
  You help {claims.name}, a customer of a shop that sells bicycle parts.
  Take every id and amount from a tool. Search the documents for the returns policy before you promise anything.

# Anyone who signs in may chat. Only developers see prompts, tool calls and memory.
access: {inspect: [developer]}
builtins: [search_documents, fetch_document]

tools:
  list_orders:
    description: Lists the customer's orders.
    http:
      method: GET
      url: ${SHOP_URL:-http://127.0.0.1:9000}/orders
      headers: &as_the_customer
        Authorization: Bearer {token}
    hide: &internal [card_number, fraud_score]
    keep: [id, item]
    repeatable: true

  get_order:
    description: Reads an order, with its total, its delivery and its refunds.
    parameters:
      type: object
      properties:
        order: {type: string}
      required: [order]
    http:
      method: GET
      url: ${SHOP_URL:-http://127.0.0.1:9000}/orders/{order}
      headers: *as_the_customer
    hide: *internal
    repeatable: true

  refund:
    description: Refunds some or all of an order.
    parameters:
      type: object
      properties:
        order: {type: string}
        amount: {type: number, exclusiveMinimum: 0}
        reason: {type: string}
      required: [order, amount, reason]
    http:
      url: ${SHOP_URL:-http://127.0.0.1:9000}/orders/{order}/refunds
      headers: *as_the_customer
    hide: *internal

rules:
  - tool: refund
    when: '!calls.get_order.exists(c, c.args.order == args.order)'
    then: deny
    say: Look the order up first.
  # A rule counts one thread's calls, so the refunds that the shop reports are counted too.
  - tool: refund
    when: >-
      args.amount + sum(calls.refund.filter(c, c.args.order == args.order).map(c, c.args.amount)) > 100 ||
      calls.get_order.exists(c, c.args.order == args.order && (c.result == null || args.amount + c.result.refunded > 100))
    then: ask
    approvers: [manager]
    say: Over 100 on one order needs a manager.
