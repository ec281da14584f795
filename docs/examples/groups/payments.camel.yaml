# Key order across several live processes. Every process runs both routes.
#
# ActiveMQ remembers the owners of only 1,024 message groups, so a group for each account
# would break order. Two hex digits of a hash give 256 groups, however many accounts there are.

# Active in one process at a time. Leave it out if the senders set JMSXGroupID in this way.
- route:
    id: group-payments
    from:
      uri: dispatcher:activemq:queue:payments
      parameters:
        key: "RAW(${header.account})"
      steps:
        - setVariable:
            name: hash
            simple: "${hash(${header.account},SHA-256)}"
        - setHeader:
            name: JMSXGroupID
            simple: "${variable.hash.substring(0,2)}"
        - to: activemq:queue:payments.grouped

# Active in every process. The broker gives each group to one process,
# where the accounts of a group still run side by side.
- route:
    id: post-payments
    from:
      uri: dispatcher:activemq:queue:payments.grouped
      parameters:
        key: "RAW(${header.account})"
        exclusive: false
      steps:
        - bean: { ref: postPayment }
        - to: activemq:queue:payments.posted
