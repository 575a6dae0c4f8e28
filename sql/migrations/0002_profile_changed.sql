-- A transition can have the cause "profile changed". Migrating fills legal_transition afresh from the state machine.

COMMENT ON TABLE legal_transition IS 'Filled from riverbank/model/transitions.py at the end of each migration.';
