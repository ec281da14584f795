# Competing consumers: each takes the next order, and the broker keeps them apart.
# An order: {"id":"A-1","currency":"EUR","lines":[{"sku":"tea","quantity":2,"unitPrice":4.50}]}
- beans:
    - name: parseOrder
      type: io.drover.examples.ParseOrder
    - name: validateOrder
      type: io.drover.examples.ValidateOrder
    - name: priceOrder
      type: io.drover.examples.PriceOrder

- route:
    id: orders
    from:
      uri: competing:activemq:queue:orders
      parameters:
        concurrentConsumers: 4
        transacted: true
      steps:
        - bean: { ref: parseOrder }
        - bean: { ref: validateOrder }
        - bean: { ref: priceOrder }
        # This send commits together with the order's acknowledgement.
        - to: { uri: "activemq:queue:orders.priced" }
