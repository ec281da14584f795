- from:
    uri: competing:activemq:queue:in
    parameters:
      concurrentConsumers: 2
      selector: "RAW(name = 'O''Neil & Co, 100%' AND n + 1 = 3 AND code LIKE 'a+%20%')"
    steps:
      - to: activemq:queue:out
