# Message dispatcher: accounts are posted side by side, and each account's payments in order.
# A payment: {"account":"acct-1","type":"deposit","amount":25.00}
# The example keeps its balances in memory, so they start at zero with each process.
- beans:
    - name: parsePayment
      type: io.drover.examples.ParsePayment
    - name: ledger
      type: io.drover.examples.Ledger

- route:
    id: ledger
    from:
      uri: dispatcher:activemq:queue:payments
      parameters:
        performers: 8
        key: "RAW(${simpleJsonpath(account)})"
      steps:
        - bean: { ref: parsePayment }
        # Specialised performers: the payment's type picks the code that handles it.
        - choice:
            when:
              - expression:
                  simple: { expression: "${body.type} == 'deposit'" }
                steps:
                  - bean: { ref: ledger, method: deposit }
              - expression:
                  simple: { expression: "${body.type} == 'withdrawal'" }
                steps:
                  - bean: { ref: ledger, method: withdraw }
            otherwise:
              steps:
                - throwException:
                    exceptionType: io.drover.DeadLetterException
                    message: "type is ${body.type}, but must be deposit or withdrawal"
        - to: { uri: "activemq:queue:payments.posted" }
