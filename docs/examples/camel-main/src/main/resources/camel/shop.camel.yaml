- route:
    id: orders
    from:
      uri: competing:activemq:queue:orders
      parameters:
        concurrentConsumers: 8
      steps:
        - validate:
            simple: "${header.customer} != null"
        - setBody:
            simple: "accepted ${body}"
        - to: activemq:queue:orders.accepted

- route:
    id: shipping
    from:
      uri: dispatcher:activemq:queue:orders.accepted
      parameters:
        key: "${header.customer}"
      steps:
        - setBody:
            simple: "${body} for ${header.customer}"
        - to: activemq:queue:orders.shipped
