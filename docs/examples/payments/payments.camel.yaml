# Posts {"account": "A-1", "cents": 1250} to a database exactly once, and sends one receipt.
- beans:
    - name: paymentsDb
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{payments.db.url}}"
        username: "{{payments.db.user}}"
        password: "{{payments.db.password}}"
        maximumPoolSize: "{{payments.consumers}}"
    - name: paymentsDbTransactions
      type: org.springframework.jdbc.support.JdbcTransactionManager
      properties:
        dataSource: "#bean:paymentsDb"
    - name: inPaymentsDb
      type: org.apache.camel.spring.spi.SpringTransactionPolicy
      properties:
        transactionManager: "#bean:paymentsDbTransactions"
    # On the same data source, so an id commits or rolls back with the rows.
    - name: postedPayments
      type: org.apache.camel.processor.idempotent.jdbc.JdbcMessageIdRepository
      constructors:
        0: "#bean:paymentsDb"
        1: payments
      properties:
        createTableIfNotExists: false

- route:
    id: post-payments
    from:
      uri: competing:activemq:queue:payments.incoming
      parameters:
        concurrentConsumers: "{{payments.consumers}}"
      steps:
        - transacted:
            ref: inPaymentsDb
        - doTry:
            steps:
              - unmarshal:
                  json:
                    unmarshalType: java.util.Map
                    enableFeatures: FAIL_ON_TRAILING_TOKENS
              # Whole cents only: a database would round 12.5 without a word.
              - validate:
                  simple: "${body[account]} != null && ${body[cents]} regex '-?[0-9]{1,15}'"
              - doCatch:
                  exception:
                    - java.lang.Exception
                  steps:
                    - throwException:
                        exceptionType: io.drover.DeadLetterException
                        message: "Not JSON with an account and whole cents: ${exception.message}"
        - setVariable:
            name: account
            simple: { expression: "${body[account]}", resultType: java.lang.String }
        - setVariable:
            name: cents
            simple: { expression: "${body[cents]}", resultType: java.lang.Long }

        # Effects go inside. A message that comes again after the database committed skips these steps.
        - idempotentConsumer:
            header: DroverMessageId
            idempotentRepository: postedPayments
            # A rollback removes the id. Camel's own removal would also strike an id whose rows have committed.
            removeOnFailure: false
            steps:
              - to:
                  uri: sql
                  parameters:
                    dataSource: "#paymentsDb"
                    query: UPDATE accounts SET balance = balance + :#${variable.cents} WHERE id = :#${variable.account}
              - filter:
                  simple: "${header.CamelSqlUpdateCount} == 0"
                  steps:
                    - throwException:
                        exceptionType: io.drover.DeadLetterException
                        message: "No account ${variable.account}"
              - to:
                  uri: sql
                  parameters:
                    dataSource: "#paymentsDb"
                    query: >-
                      INSERT INTO postings (message_id, account, cents, balance)
                      SELECT :#${header.DroverMessageId}, id, :#${variable.cents}, balance
                      FROM accounts WHERE id = :#${variable.account}

        # Outputs go outside, and are built from the stored row, so a message that comes again gives the same receipt.
        - to:
            uri: sql
            parameters:
              dataSource: "#paymentsDb"
              outputType: SelectOne
              query: >-
                SELECT message_id AS "payment", account AS "account", cents AS "cents", balance AS "balance"
                FROM postings WHERE message_id = :#${header.DroverMessageId}
        - marshal:
            json: {}
        - convertBodyTo:
            type: java.lang.String
        - to: activemq:queue:payments.receipts
