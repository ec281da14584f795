# Posts each message to an HTTP service. 429 and 5xx are retried; any other 4xx is dead-lettered at once.
- beans:
    # An HTTP component of its own, so that these settings hold for http and https and touch no other route.
    - name: hook
      type: org.apache.camel.component.http.HttpComponent
      properties:
        # Otherwise the client repeats a POST by itself after 429 and 503.
        automaticRetriesDisabled: true
        cookieManagementDisabled: true
        skipResponseHeaders: true
        connectionsPerRoute: "{{webhook.consumers}}"
        maxTotalConnections: "{{webhook.consumers}}"
        connectionRequestTimeout: "{{webhook.timeoutMillis}}"
        connectTimeout: "{{webhook.timeoutMillis}}"
        responseTimeout: "{{webhook.timeoutMillis}}"
        soTimeout: "{{webhook.timeoutMillis}}"

- route:
    id: webhook
    from:
      uri: competing:activemq:queue:webhooks
      parameters:
        concurrentConsumers: "{{webhook.consumers}}"
      steps:
        - setHeader:
            name: Idempotency-Key
            header: DroverMessageId
        # camel-http sends every header that the message has.
        - removeHeaders:
            pattern: "*"
            excludePattern: Idempotency-Key
        - setHeader:
            name: Content-Type
            constant: application/json; charset=UTF-8
        # This header replaces the endpoint's address. In an endpoint URI, Camel would decode the query and log it.
        - setHeader:
            name: CamelHttpUri
            constant: "{{webhook.url}}"
        - to:
            uri: hook://localhost
            parameters:
              httpMethod: POST
              throwExceptionOnFailure: false
              ignoreResponseBody: true
        - choice:
            when:
              - simple: "${header.CamelHttpResponseCode} range '400..499' && ${header.CamelHttpResponseCode} != 429"
                steps:
                  - throwException:
                      exceptionType: io.drover.DeadLetterException
                      message: "The service refused it with HTTP ${header.CamelHttpResponseCode}"
              - simple: "${header.CamelHttpResponseCode} !range '200..299'"
                steps:
                  - throwException:
                      exceptionType: java.io.IOException
                      message: "The service answered HTTP ${header.CamelHttpResponseCode}"
