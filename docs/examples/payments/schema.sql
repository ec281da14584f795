CREATE TABLE accounts (
    id      VARCHAR(64) PRIMARY KEY,
    balance BIGINT NOT NULL
);

CREATE TABLE postings (
    message_id VARCHAR(255) NOT NULL,
    account    VARCHAR(64) NOT NULL,
    cents      BIGINT NOT NULL,
    balance    BIGINT NOT NULL
);
CREATE INDEX postings_by_message ON postings (message_id);

-- Camel's table of processed ids. The one that Camel creates holds 100 characters, and a JMS id can be longer.
CREATE TABLE camel_messageprocessed (
    processorName VARCHAR(255),
    messageId     VARCHAR(255),
    createdAt     TIMESTAMP,
    PRIMARY KEY (processorName, messageId)
);
